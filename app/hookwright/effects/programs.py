"""Gives one program call its effect, or finds what it runs in turn."""

import re

from hookwright.effects.arguments import Arguments
from hookwright.effects.azure import read_azure
from hookwright.effects.files import SECRET_FILES, is_scratch, writing_effect
from hookwright.effects.parts import (
    CHANGE,
    DESTROY,
    EFFECTS,
    READ,
    REVEAL,
    UNKNOWN,
    UNRESOLVED,
    Impact,
    Parts,
    ProgramCall,
    SourceCode,
    fits_any,
)
from hookwright.effects.powershell import is_cmdlet, read_cmdlet
from hookwright.effects.program_table import patterns_of
from hookwright.effects.rest import read_web_client
from hookwright.effects.shell import ASSIGNMENT, printed_text
from hookwright.effects.verbs import subcommand_effect

# The language of each, the options that hold code, and those that name a file of it.
INTERPRETERS = {
    "sh bash zsh dash ash ksh source .": ("shell", "-c", ""),
    "python python2* python3*": ("python", "-c", ""),
    "su runuser": ("shell", "-c --command", "--file"),
    "pwsh powershell": ("powershell", "-c -Command -command", "-File"),
    "psql": ("sql", "-c --command", "-f --file"),
    "mysql mariadb cqlsh": ("sql", "-e --execute", "--file"),
    "sqlcmd": ("sql", "-Q -q --query", "-i"),
    "mongosh mongo": ("mongo", "--eval", "--file"),
}


def arguments_of(call: ProgramCall) -> Arguments:
    valued = " ".join(options for _, options in patterns_of(call.program, "values"))
    return Arguments(call.words, valued.split())


def is_preview(call: ProgramCall) -> bool:
    arguments = arguments_of(call)
    has_short_help = call.program in ("az", "kubectl", "helm", "terraform", "azd", "azcopy")
    if has_short_help and {"-h", "-help"} & set(call.words[-1:]):
        return True
    return arguments.match("--help|--dry-run|--dryrun")


def read_call(call: ProgramCall) -> Parts:
    """Its redirections, and then the program after any `NAME=value` words."""
    text = printed_text(call).strip() if call.outputs else ""
    is_emptied = not text and not call.appends
    for path in call.outputs:
        effect = writing_effect(path, is_report=text == UNRESOLVED, is_emptied=is_emptied)
        yield Impact(effect, "writing over a file")
    start = 0
    while start < len(call.words) and re.match(ASSIGNMENT, call.words[start]):
        start += 1
    if start:
        yield ProgramCall(call.words[start:], call)
    elif call.words:
        yield from read_program(call)


def read_program(call: ProgramCall) -> Parts:
    if call.program in OWN_READERS:
        if call.program == "az" or not is_preview(call):
            yield from OWN_READERS[call.program](call)
    elif "$" in call.program:
        yield Impact(UNKNOWN, "a script that is not in the call")
    elif is_cmdlet(call.words[0]):
        yield from read_cmdlet(call)
    elif found := [each for names, each in INTERPRETERS.items() if fits_any(names, call.program)]:
        yield from read_interpreter(call, *found[0])
    elif call.words[0].removeprefix("./") in call.files:
        text = call.text_of(call.words[0])
        yield SourceCode("python" if "python" in text.partition("\n")[0] else "shell", text)
    elif call.words[:2] != ["command", "-v"]:
        yield from read_by_table(call)


def read_by_table(call: ProgramCall) -> Parts:
    """What a wrapper or a remote runner runs, or else the program's own effect."""
    arguments = arguments_of(call)
    for kind, pattern in patterns_of(call.program, "runs", "shell"):
        own_operands = len(pattern.split())
        if arguments.match(pattern) and len(arguments.operands) > own_operands:
            words = call.words[arguments.positions[own_operands] :]
            if call.program == "kubectl" and "--" in call.words:
                words = call.words[call.words.index("--") + 1 :]
            elif call.program == "kubectl" and not arguments.match("exec"):
                break
            words += [UNRESOLVED] if call.program in ("xargs", "parallel") else []
            if kind == "shell" and any(re.search(r"[\s;|&>]", word) for word in words):
                yield SourceCode("shell", " ".join(words))
            else:
                yield ProgramCall(words, call)
            if {"run", "debug"} & set(arguments.operands[:own_operands]):
                yield Impact(CHANGE, "starting a container")
            return
    if call.program == "ssh":
        yield SourceCode("shell", call.stdin)
    else:
        # A reason names the subcommand, but no operand that might be a secret or a path.
        verbs = [word for word in arguments.operands[:1] if re.fullmatch(r"[A-Za-z-]{2,20}", word)]
        yield Impact(table_effect(call, arguments), " ".join([call.program, *verbs]))


def table_effect(call: ProgramCall, arguments: Arguments) -> str:
    rows = patterns_of(call.program, *EFFECTS, "verbs")
    asks_version = call.words[1:] in (["--version"], ["-version"]) and "." not in call.program
    if asks_version or (rows and is_preview(call)):
        return READ
    prints_files = call.program in ("cat", "head", "tail", "less", "base64")
    if prints_files and any(fits_any(SECRET_FILES, path) for path in arguments.operands):
        return REVEAL
    for kind, pattern in rows:
        if kind == "verbs":
            # The first operand of aws is a service, whatever it is called.
            start = 1 if call.program == "aws" else 0
            return subcommand_effect(arguments.operands[start:])
        if arguments.match(pattern):
            return kind
    return UNKNOWN


def read_interpreter(call: ProgramCall, language: str, code: str, file: str) -> Parts:
    """The code in its options, in a file that the call wrote, or on its stdin."""
    words = call.words
    valued = f"{code} {file} -o".split()
    arguments = Arguments(words, valued)
    if not file and arguments.operands:
        # The first operand is a script, and the options after it are that script's.
        script = arguments.operands[0]
        arguments = Arguments(words[: arguments.positions[0]], valued)
        if script == "json.tool" or script.endswith("/bin/activate"):
            return
        if language == "python" and arguments.match("-m"):
            yield ProgramCall(words[words.index(script) :])
            return
        texts = arguments.values(code) or [call.text_of("-" if arguments.match("-s") else script)]
    elif language == "powershell" and (flags := set(code.split()) & set(words)):
        texts = [" ".join(words[words.index(min(flags)) + 1 :])]
    else:
        texts = arguments.values(code) + [call.text_of(path) for path in arguments.values(file)]
    is_listing = arguments.match("--version|--help|-V" + ("|-l" if language == "sql" else ""))
    for text in texts or ([] if is_listing else [call.stdin]):
        yield SourceCode(language, text)


def read_sqlite(call: ProgramCall) -> Parts:
    yield SourceCode("sql", ";".join(Arguments(call.words, []).operands[1:]) or call.stdin)


def read_find(call: ProgramCall) -> Parts:
    inner: list[str] | None = None  # the words so far of an `-exec`
    for word in [*call.words, ";"]:
        if inner is None:
            inner = [] if word in ("-exec", "-execdir", "-ok", "-okdir") else None
            if word == "-delete":
                yield Impact(DESTROY, "find -delete")
        elif word in (";", "+"):
            yield ProgramCall(inner)
            inner = None
        else:
            inner.append(word)


def read_file_command(call: ProgramCall) -> Parts:
    arguments = Arguments(call.words, [])
    paths = arguments.operands
    if call.program == "rm":
        is_tidying = all(is_scratch(path) and not re.search(r"[*$]", path) for path in paths)
        is_mild = paths and is_tidying and not arguments.match("-r|-R|--recursive")
        yield Impact(CHANGE if is_mild else DESTROY, "rm")
    elif call.program in ("cp", "mv") and "/dev/null" in paths:
        yield Impact(DESTROY, f"{call.program} with /dev/null")
    else:
        written = {"cp": paths[-1:], "chmod": paths[1:]}.get(call.program, paths)
        for path in written:
            yield Impact(writing_effect(path, is_report=call.program == "tee"), call.program)


def read_trap(call: ProgramCall) -> Parts:
    yield SourceCode("shell", "".join(call.words[1:2]).lstrip("-"))


OWN_READERS = {
    "az": read_azure,
    "curl": read_web_client,
    "wget": read_web_client,
    "sqlite3": read_sqlite,
    "find": read_find,
    "trap": read_trap,
    **dict.fromkeys(("rm", "cp", "mv", "tee", "touch", "mkdir", "chmod"), read_file_command),
}
