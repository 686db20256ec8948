"""What the commands that hooks commonly use read and print."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass

from hookwright.lint.facts import jq
from hookwright.lint.facts.flow import Flow
from hookwright.lint.facts.model import Comparison, Mention, Pattern
from hookwright.lint.facts.python import Python
from hookwright.lint.facts.python_values import filled
from hookwright.lint.facts.values import (
    HOLE,
    STDIN,
    TRANSCRIPT,
    UNKNOWN,
    Dynamic,
    Values,
    excerpt,
    joined,
    only,
    part_of,
    text_of,
)
from hookwright.spec.tree import Position

SILENT: Values = ()
GREPS = ("grep", "egrep", "fgrep")
_JQ_OPTIONS = {"--arg": 2, "--argjson": 2, "--slurpfile": 2, "--rawfile": 2, "--indent": 1}


@dataclass
class Invocation:
    flow: Flow
    at: Position
    name: str
    arguments: list[Values]
    piped: Values | None  # None where stdin is the script's own
    has_heredoc: bool

    def has_flag(self, letter: str) -> bool:
        return any(
            re.fullmatch(rf"-[a-zA-Z]*{letter}[a-zA-Z]*", text_of(a)) for a in self.arguments
        )

    def stdin(self) -> Values:
        if self.piped is None:
            self.flow.read_stdin(self.at)
        return (STDIN,) if self.piped is None else self.piped

    def operands(self) -> list[Values]:
        return [argument for argument in self.arguments if not text_of(argument).startswith("-")]


def is_test(name: str, arguments: list[str]) -> bool:
    """Whether the command answers no by failing."""
    is_jq_test = name == "jq" and any(re.fullmatch(r"-[a-z]*e[a-z]*", a) for a in arguments)
    return is_jq_test or name in (*GREPS, "[", "[[", "test")


def echo(call: Invocation) -> Values:
    words = [a for a in call.arguments if not re.fullmatch(r"-[neE]+", text_of(a))]
    spaced = [piece for word in words for piece in ((" ",), word)][1:]
    text = joined(*spaced) if words else ("",)
    return UNKNOWN if call.has_flag("e") and "\\" in text_of(text) else text


def printf(call: Invocation) -> Values:
    template = text_of(call.arguments[0]) if call.arguments else HOLE
    if template == "-v":
        call.flow.variables[text_of([*call.arguments, UNKNOWN][1])] = UNKNOWN
        return SILENT
    template = template.removesuffix("\\n").replace("\\n", "\n")
    if template == "%s" and len(call.arguments) == 2:
        return call.arguments[1]
    if "\\" in template or HOLE in template:
        return UNKNOWN
    return filled(re.split(r"%[-\d.]*[sd]", template), call.arguments[1:])


def cat(call: Invocation) -> Values:
    files = [file for file in call.operands() if only(file) != "/dev/stdin"]
    if not files:
        return call.stdin()
    call.flow.use_file(call.at, text_of(files[0]), "r")
    return (TRANSCRIPT,) if part_of(files[0]) == ("execution_summary",) else UNKNOWN


def shorten(call: Invocation) -> Values:
    return excerpt(call.piped or UNKNOWN)


def grep(call: Invocation) -> Values:
    has_long_option = any(re.match(r"--\w", text_of(a)) for a in call.arguments)
    if call.operands() and not (call.name == "fgrep" or call.has_flag("[FPf]") or has_long_option):
        is_extended = call.name == "egrep" or call.has_flag("E")
        text = text_of(call.operands()[0])
        call.flow.facts.patterns.append(
            Pattern(call.at, text, "extended" if is_extended else "basic")
        )
    if len(call.operands()) == 1 and not call.has_flag("[rR]"):
        subject = only(call.stdin())
        if isinstance(subject, Dynamic):
            call.flow.facts.comparisons.append(Comparison(call.at, subject, "contains", UNKNOWN))
    return SILENT if call.has_flag("q") else UNKNOWN


def run_jq(call: Invocation) -> Values:
    operands, skip = [], 0
    for text in map(text_of, call.arguments):
        if not skip and not text.startswith("-"):
            operands.append(text)
        skip = skip - 1 if skip else _JQ_OPTIONS.get(text, 0)
    program, *files = operands or ["."]
    has_input = not (files or call.has_flag("n") or ("--null-input",) in call.arguments)
    source = call.stdin() if has_input else UNKNOWN
    is_context = source == (STDIN,) and not call.has_flag("[sRf]")
    if is_context:
        call.flow.facts.context_keys += [Mention(call.at, key) for key in jq.root_keys(program)]
    if found := jq.built(program, call.at):
        return (found,)
    return jq.selected(program) if is_context and call.has_flag("r") else UNKNOWN


def python(call: Invocation) -> Values:
    """Inline Python is read for what it takes from the context, and for nothing else."""
    facts, texts = call.flow.facts, list(map(text_of, call.arguments))
    if call.has_heredoc and texts in ([], ["-"]) and "sys.stdin" in text_of(call.piped or UNKNOWN):
        facts.empty_reads.append(Mention(call.at, "the here-document has taken its place"))
    if texts[:1] == ["-c"] and texts[1:]:
        reader = Python(texts[1], Flow())
        reader.stdin = call.stdin() if "sys.stdin" in texts[1] else UNKNOWN
        with suppress(SyntaxError):
            reader.run(ast.parse(texts[1]))
        facts.context_keys += [Mention(call.at, k.name) for k in reader.flow.facts.context_keys]
        facts.imports += [Mention(call.at, module.name) for module in reader.flow.facts.imports]
    return UNKNOWN


def sleep(call: Invocation) -> Values:
    if call.arguments and re.fullmatch(r"\d{1,9}(\.\d+)?", seconds := text_of(call.arguments[0])):
        call.flow.facts.sleeps.append((call.at, float(seconds)))
    return SILENT


def test(call: Invocation) -> Values:
    for left, operator, right in zip(*(call.arguments[n:] for n in range(3)), strict=False):
        subject, wanted = only(left), text_of(right)
        if text_of(operator) in ("=", "==", "!=") and isinstance(subject, Dynamic):
            if re.fullmatch(r"\w+", wanted):
                call.flow.facts.comparisons.append(Comparison(call.at, subject, "equals", right))
            elif wanted.startswith("*") and wanted.endswith("*"):
                call.flow.facts.comparisons.append(
                    Comparison(call.at, subject, "contains", UNKNOWN)
                )
    return SILENT


PROGRAMS = {
    "echo": echo, "printf": printf, "cat": cat, "jq": run_jq, "sleep": sleep,
    **dict.fromkeys(GREPS, grep),
    **dict.fromkeys(("head", "tail", "cut"), shorten),
    **dict.fromkeys(("python", "python3"), python),
    **dict.fromkeys(("[", "[[", "test"), test),
}  # fmt: skip
