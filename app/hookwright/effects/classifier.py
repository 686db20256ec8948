"""Takes a tool call apart until every part has an effect."""

import json
import re

from hookwright.effects.parts import (
    EFFECTS,
    READ,
    UNKNOWN,
    UNRESOLVED,
    CallPart,
    Impact,
    Parts,
    ProgramCall,
    SourceCode,
    UnreadableError,
    fits_any,
)
from hookwright.effects.powershell import read_powershell
from hookwright.effects.programs import read_call
from hookwright.effects.python_code import read_python
from hookwright.effects.queries import read_mongo, read_sql
from hookwright.effects.shell import read_shell
from hookwright.effects.verbs import verb_effect

READERS = {
    "shell": read_shell,
    "powershell": read_powershell,
    "python": read_python,
    "sql": read_sql,
    "mongo": read_mongo,
}
# A terminal may be PowerShell, whose text then starts like `Get-AzVM` or `$vms = Get-AzVM`.
CMDLET_AT_START = r"\s*(?:\$\w+ = )?\(?\w+-[A-Z]"
# The tools that take code, by their names in lower case, and the keys that may hold it.
CODE_TOOLS = {
    "executepythoncode generatepdfreport": ("python", "code pythonCode"),
    "runpsql* *sql*query*": ("sql", "command query sql"),
    "run*command* *terminal bash *shellcommand": ("shell", "command"),
}
# These act on the conversation or the agent's own notes.
HARMLESS_TOOLS = "task askuserquestion managetodolist validate* uploadknowledge*"


class Classification:
    def __init__(self, size: int) -> None:
        self.impacts: list[tuple[Impact, ProgramCall]] = []  # each with the call that has it
        self.calls: list[ProgramCall] = []  # wrappers and the tool itself included
        self.mentions: list[str] = []  # the text of the call, without shell comments
        # Nested text is read again at each level. This keeps the total in step with the size.
        self.room = 12 * size + 100_000

    @property
    def gravest(self) -> Impact:
        impacts = [Impact(READ, ""), *(impact for impact, _ in self.impacts)]
        return max(reversed(impacts), key=lambda impact: EFFECTS.index(impact.effect))

    def add(self, part: CallPart, parent: ProgramCall) -> None:
        """Records a part, and then each part inside it."""
        inner: Parts = iter(())
        if isinstance(part, Impact):
            if part.statement:
                parent = self.record(ProgramCall(part.statement), parent)
            self.impacts.append((part, parent))
        elif isinstance(part, ProgramCall):
            parent = self.record(part, parent)
            self.mention(" ".join([*part.words, *part.outputs, part.stdin]))
            inner = read_call(part)
        elif isinstance(part, SourceCode):
            self.mention(part.text, is_kept=part.language != "shell")
            inner = READERS[part.language](part.text)
            if part.language == "shell" and re.match(CMDLET_AT_START, part.text):
                inner = read_powershell(part.text)
        for each in inner:
            self.add_or_give_up(each, parent)

    def record(self, call: ProgramCall, parent: ProgramCall) -> ProgramCall:
        call.parent = parent
        self.calls.append(call)
        return call

    def add_or_give_up(self, part: CallPart, parent: ProgramCall, *, is_top: bool = False) -> None:
        try:
            self.add(part, parent)
        except (UnreadableError, RecursionError):
            self.impacts.append((Impact(UNKNOWN, "text that cannot be read"), parent))
            if is_top and isinstance(part, SourceCode):
                self.mentions.append(part.text)  # The unread rest may name a guarded place.
            elif self.room < 0:
                raise

    def mention(self, text: str, *, is_kept: bool = True) -> None:
        self.room -= len(text) + 1
        if self.room < 0:
            raise UnreadableError
        if is_kept:
            self.mentions.append(text.replace(UNRESOLVED, ""))


def tool_code(tool_name: str, tool_input: object) -> list[SourceCode]:
    given = tool_input if isinstance(tool_input, dict) else {}
    for tools, (language, keys) in CODE_TOOLS.items():
        if fits_any(tools, tool_name.lower()):
            texts = {given[key] for key in keys.split() if isinstance(given.get(key), str)}
            return [SourceCode(language, text) for text in sorted(texts) or [UNRESOLVED]]
    return []


def classify_call(tool_name: str, tool_input: object) -> Classification:
    written = json.dumps(tool_input, ensure_ascii=False)
    found = Classification(len(written))
    tool = ProgramCall([])
    found.calls.append(ProgramCall([tool_name]))
    codes = tool_code(tool_name, tool_input)
    for code in codes:
        found.add_or_give_up(code, tool, is_top=True)
    if not codes:
        found.mentions.append(written)
        effect = READ if fits_any(HARMLESS_TOOLS, tool_name.lower()) else verb_effect(tool_name)
        found.impacts.append((Impact(effect, tool_name), found.calls[0]))
    return found
