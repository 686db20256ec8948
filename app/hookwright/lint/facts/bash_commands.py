"""Expands the words of one bash command, and records what the command does."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from hookwright.lint.facts.flow import Flow, TooIntricateError
from hookwright.lint.facts.model import Mention, Stream
from hookwright.lint.facts.programs import PROGRAMS, SILENT, Invocation
from hookwright.lint.facts.shell_syntax import Chain, Command
from hookwright.lint.facts.shell_words import Substitution, Variable, Word
from hookwright.lint.facts.values import HOLE, STDIN, UNKNOWN, Values, joined, text_of
from hookwright.spec.tree import Position, position

Sink = Stream | list[Values] | None  # a list gathers a pipe or `$(...)`; None is a file

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=")
_SCRIPT_FILE = re.compile(r"[\w./-]+\.(?:py|sh)")
_DECLARING = {"local", "declare", "export", "readonly", "typeset"}
_FILLING = {"read", "mapfile", "readarray", "unset", "let"}
_QUIET = {":", "true", "false", "((", "shift", "shopt", "cd", "wait", "umask", "command", "type"}
_RUNNING_OTHER_CODE = {"eval", "source", ".", "exec", "bash", "sh", "python", "python3"}


@dataclass(frozen=True)
class Io:
    stdin: Values | None = None  # None is the script's own
    stdout: Sink = "stdout"
    stderr: Sink = "stderr"
    is_tested: bool = False  # its failure is looked at, so `set -e` leaves it alone


class Commands:
    def __init__(self, text: str, flow: Flow) -> None:
        self.text, self.flow = text, flow
        self.functions: dict[str, Command] = {}
        self.frames: list[tuple[Command, list[Values]]] = []
        self.exits_on_error = bool(re.match(r"#!.* -[a-z]*e", text))
        self.has_pipefail = self.is_trapped = False
        self.stdin: Values | None = None  # set by `exec <<< "$input"`

    def at(self, offset: int) -> Position:
        return position(self.text, offset)

    def block(self, chains: list[Chain], io: Io) -> None:
        raise NotImplementedError

    def enter(self, function: Command, arguments: list[Values], io: Io) -> None:
        raise NotImplementedError

    def captured(self, run: Callable[[Io], None], io: Io) -> Values:
        printed: list[Values] = []
        self.flow.scope("subshell", partial(run, replace(io, stdout=printed, is_tested=True)))
        return printed[0] if len(printed) == 1 else UNKNOWN

    def value(self, word: Word, io: Io) -> Values:
        self.flow.spend(len(word.parts))
        return joined(*([self.part(part, io) for part in word.parts if part != ""] or [("",)]))

    def part(self, part: str | Variable | Substitution, io: Io) -> Values:
        if isinstance(part, str):
            return (part,)
        if isinstance(part, Substitution):
            return self.captured(partial(self.block, part.body), io) if part.body else UNKNOWN
        if part.name.isdigit() and self.frames:
            arguments = self.frames[-1][1]
            return (
                arguments[int(part.name) - 1] if 0 < int(part.name) <= len(arguments) else UNKNOWN
            )
        if part.name not in self.flow.variables:
            self.flow.facts.environment.append(Mention(self.at(part.start), part.name))
        return self.flow.variables.get(part.name, UNKNOWN)

    def redirected(self, command: Command, io: Io) -> Io:
        for operator, word in command.redirections:
            values = self.value(word, io)
            name = text_of(values)
            if "<" in operator:
                is_own = name == "/dev/stdin"
                io = io if is_own else replace(io, stdin=values if "<<" in operator else UNKNOWN)
                continue
            sinks = {"1": io.stdout, "2": io.stderr} if operator.endswith("&") else {}
            sink = (sinks | {"/dev/stdout": io.stdout, "/dev/stderr": io.stderr}).get(name)
            if sink is None and name.startswith(("/dev/fd/", "/proc/", HOLE)) and "&" in operator:
                raise TooIntricateError
            if operator[0] in "2&":
                io = replace(io, stderr=sink)
            if operator[0] in "1>&":
                io = replace(io, stdout=sink)
            if not operator.endswith("&"):
                self.flow.use_file(self.at(word.start), name, "a" if ">>" in operator else "w")
        return io

    def simple(self, command: Command, io: Io) -> None:
        at, words = self.at(command.start), list(command.words)
        while words and self.assigned(words[0], io):
            words.pop(0)
        if not command.words:  # `$(< file)`
            self.write(at, io.stdout, (STDIN,) if io.stdin is None else UNKNOWN)
        if not words:
            return
        name = text_of(self.value(words[0], io))
        if name in _DECLARING:
            for word in words[1:]:
                self.assigned(word, io)
            return
        arguments = [self.value(word, io) for word in words[1:]]
        if function := self.functions.get(name):
            if all(frame is not function for frame, _ in self.frames):
                self.enter(function, arguments, io)
        elif not self.builtin(at, name, list(map(text_of, arguments)), io):
            has_heredoc = any(op.strip("-") == "<<" for op, _ in command.redirections)
            stdin = self.stdin if io.stdin is None else io.stdin
            self.program(Invocation(self.flow, at, name, arguments, stdin, has_heredoc), io)

    def assigned(self, word: Word, io: Io) -> bool:
        if not (found := _ASSIGNMENT.match(word.source)):
            return False
        first, *rest = word.parts
        values = self.value(Word(word.start, [str(first)[found.end() :], *rest]), io)
        self.flow.variables[found[1]] = UNKNOWN if found[2] else values
        return True

    def builtin(self, at: Position, name: str, arguments: list[str], io: Io) -> bool:
        flow = self.flow
        if name == "exit":
            code = arguments[0] if arguments else "0"
            flow.exit(at, int(code) if code.isdecimal() and not self.is_trapped else None)
        elif name in ("return", "break", "continue"):
            flow.leave("function" if name == "return" else "loop")
        elif name == "set":
            self.set_options(arguments)
        elif name == "trap":
            self.is_trapped |= not arguments or not arguments[0].startswith("rm ")
            self.exits_on_error &= not self.is_trapped
        elif name == "exec" and not arguments:
            if (io.stdout, io.stderr) != ("stdout", "stderr"):
                raise TooIntricateError
            self.stdin = io.stdin
        elif name in _FILLING:
            flow.variables.update({each.partition("=")[0]: UNKNOWN for each in arguments})
        else:
            return name in _QUIET
        return True

    def set_options(self, arguments: list[str]) -> None:
        for flag, following in zip(arguments, [*arguments[1:], ""], strict=False):
            if re.fullmatch(r"[-+][a-z]+", flag):
                if "e" in flag or following == "errexit":
                    self.exits_on_error = flag[0] == "-" and not self.is_trapped
                if following == "pipefail":
                    self.has_pipefail = flag[0] == "-"

    def program(self, call: Invocation, io: Io) -> None:
        self.flow.facts.programs.append(Mention(call.at, call.name))
        file = text_of(call.arguments[0]) if call.arguments else ""
        if call.name in _RUNNING_OTHER_CODE and _SCRIPT_FILE.fullmatch(file):
            self.flow.facts.other_scripts.append(Mention(call.at, file))
        known = PROGRAMS.get(call.name)
        if (printed := known(call) if known else UNKNOWN) != SILENT:
            self.write(call.at, io.stdout, printed)
        if io.stdout == "stdout" and (call.name in _RUNNING_OTHER_CODE or not known):
            self.flow.out_of_sight(call.at)
        elif call.name in _RUNNING_OTHER_CODE or call.name in ("tee", "awk"):
            self.write(call.at, io.stderr, UNKNOWN)

    def write(self, at: Position, sink: Sink, values: Values) -> None:
        if isinstance(sink, list):
            sink.append(values)
        elif sink:
            self.flow.say(at, sink, values)
