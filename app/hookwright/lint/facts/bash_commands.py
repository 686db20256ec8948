"""Expands the words of one bash command, and records what the command does."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from hookwright.lint.facts.flow import CannotFollowError, FailureTest, Flow
from hookwright.lint.facts.model import Mention, Stream
from hookwright.lint.facts.programs import PROGRAMS, SILENT, Invocation
from hookwright.lint.facts.values import HOLE, STDIN, UNKNOWN, Values, joined, text_of
from hookwright.shell.syntax import (
    Assignment,
    Block,
    Command,
    FunctionDefinition,
    SimpleCommand,
    Substitution,
    Variable,
    Word,
    WordPart,
)
from hookwright.spec.tree import Position, position

Sink = Stream | list[Values] | None  # a list gathers a pipe or `$(...)`; None is a file

_SCRIPT_FILE = re.compile(r"[\w./-]+\.(?:py|sh)")
_DEVICES = {"/dev/stdout": "1", "/dev/stderr": "2", "/dev/fd/1": "1", "/dev/fd/2": "2"}
_DECLARING = {"local", "declare", "export", "readonly", "typeset"}
_FILLING = {"read", "mapfile", "readarray", "unset", "let"}
_QUIET = {":", "true", "false", "((", "shift", "shopt", "cd", "wait", "umask", "command", "type"}
_RUNNING_IN_THIS_SHELL = {"eval", "source", ".", "exec"}
_RUNNING_OTHER_CODE = {*_RUNNING_IN_THIS_SHELL, "bash", "sh", "python", "python3"}


@dataclass(frozen=True)
class Streams:
    stdin: Values | None = None  # None is the script's own
    sinks: Mapping[str, Sink] = field(default_factory=dict)  # the descriptors that are redirected
    is_tested: bool = False  # its failure is looked at, so `set -e` leaves it alone

    def sending(self, descriptor: str, sink: Sink) -> "Streams":
        return replace(self, sinks={**self.sinks, descriptor: sink})


class BashCommands(ABC):
    def __init__(self, text: str, flow: Flow) -> None:
        self.text = text
        self.flow = flow
        self.functions: dict[str, FunctionDefinition] = {}
        self.frames: list[tuple[FunctionDefinition, list[Values]]] = []
        self.exits_on_error = bool(re.match(r"#!.* -[a-z]*e", text))
        self.has_pipefail = False
        self.is_trapped = False
        # `exec` with only redirections changes these two for the rest of the script.
        self.stdin: Values | None = None
        self.sinks: dict[str, Sink] = {"1": "stdout", "2": "stderr"}

    @abstractmethod
    def block(self, block: Block, streams: Streams) -> None: ...

    @abstractmethod
    def enter(
        self, function: FunctionDefinition, arguments: list[Values], streams: Streams
    ) -> None: ...

    def at(self, offset: int) -> Position:
        return position(self.text, offset)

    def sink(self, streams: Streams, descriptor: str) -> Sink:
        return streams.sinks.get(descriptor, self.sinks.get(descriptor))

    def captured(self, run: Callable[[Streams], object], streams: Streams) -> Values:
        printed: list[Values] = []
        inner = replace(streams.sending("1", printed), is_tested=True)
        self.flow.scope("subshell", partial(run, inner))
        return printed[0] if len(printed) == 1 else UNKNOWN

    def value(self, word: Word, streams: Streams) -> Values:
        self.flow.spend(len(word.parts))
        parts = [self.part(part, streams) for part in word.parts]
        return joined(*parts) if parts else ("",)

    def part(self, part: WordPart, streams: Streams) -> Values:
        if isinstance(part, str):
            return (part,)
        if isinstance(part, Substitution):
            return self.captured(partial(self.block, part.body), streams)
        if not isinstance(part, Variable):
            return UNKNOWN
        if part.name.isdecimal() and self.frames:
            _, arguments = self.frames[-1]
            by_number = {str(number): values for number, values in enumerate(arguments, 1)}
            return by_number.get(part.name, UNKNOWN)
        if part.name not in self.flow.variables:
            self.flow.facts.environment.append(Mention(self.at(part.start), part.name))
        return self.flow.variables.get(part.name, UNKNOWN)

    def redirected(self, command: Command, streams: Streams) -> Streams:
        for redirection in command.redirections:
            operator, target = redirection.operator, redirection.target
            values = self.value(target, streams)
            if "<" not in operator:
                streams = self.redirected_output(operator, target, text_of(values), streams)
            elif operator.lstrip("0").startswith("<") and text_of(values) != "/dev/stdin":
                streams = replace(streams, stdin=values if "<<" in operator else UNKNOWN)
        return streams

    def redirected_output(
        self, operator: str, target: Word, name: str, streams: Streams
    ) -> Streams:
        at = self.at(target.start)
        is_copy = operator.endswith("&")
        is_unknown_descriptor = is_copy and HOLE in name
        if is_unknown_descriptor or target.source.startswith((">(", "/proc/")):
            raise CannotFollowError("it sends output to a place that lint cannot follow", at)
        if is_copy or name in _DEVICES:
            sink = self.sink(streams, _DEVICES.get(name, name))
        else:
            sink = None
            self.flow.use_file(at, name, "a" if ">>" in operator else "w")
        if operator.startswith("&"):
            return streams.sending("1", sink).sending("2", sink)
        return streams.sending(operator.rstrip(">&|") or "1", sink)

    def simple(self, command: SimpleCommand, streams: Streams) -> FailureTest | None:
        at = self.at(command.start)
        for assignment in command.assignments:
            self.assign(assignment, streams)
        if not command.words:
            if not command.assignments:  # `$(< file)`
                self.write(at, streams, "1", (STDIN,) if streams.stdin is None else UNKNOWN)
            return None
        program, *arguments = [self.value(word, streams) for word in command.words]
        name = text_of(program)
        if function := self.functions.get(name):
            if all(entered is not function for entered, _ in self.frames):
                self.enter(function, arguments, streams)
            return None
        if self.builtin(at, name, list(map(text_of, arguments)), streams):
            return None
        has_heredoc = any(redirection.is_here_document for redirection in command.redirections)
        stdin = self.stdin if streams.stdin is None else streams.stdin
        call = Invocation(self.flow, at, name, arguments, stdin, has_heredoc)
        self.program(call, streams)
        return call.failure_test

    def assign(self, assignment: Assignment, streams: Streams) -> None:
        values = self.value(assignment.value, streams)
        self.flow.variables[assignment.name] = UNKNOWN if assignment.is_partial else values

    def builtin(self, at: Position, name: str, arguments: list[str], streams: Streams) -> bool:
        """Follows the command if the shell itself runs it, and says whether it does."""
        flow = self.flow
        if name == "exit":
            code = arguments[0] if arguments else "0"
            flow.exit(at, int(code) if code.isdecimal() and not self.is_trapped else None)
        elif name in ("return", "break", "continue"):
            flow.leave("function" if name == "return" else "loop")
        elif name == "set":
            self.set_options(arguments)
        elif name == "trap":
            self.trap(at, arguments)
        elif name == "exec" and not arguments:
            self.redirect_from_here_on(at, streams)
        elif name in _FILLING:
            flow.variables.update({each.partition("=")[0]: UNKNOWN for each in arguments})
        else:
            return name in _QUIET or name in _DECLARING
        return True

    def trap(self, at: Position, arguments: list[str]) -> None:
        only_tidies_up = arguments and arguments[0].startswith("rm ")
        if not only_tidies_up:
            self.is_trapped, self.exits_on_error = True, False
            self.flow.skip(at, "what this trap does, and so the script's exit codes")

    def redirect_from_here_on(self, at: Position, streams: Streams) -> None:
        if streams.sinks and self.flow.is_conditional:
            raise CannotFollowError("this `exec` redirects its output on only some runs", at)
        self.sinks.update(streams.sinks)
        self.stdin = streams.stdin or self.stdin

    def set_options(self, arguments: list[str]) -> None:
        for flag, following in zip(arguments, [*arguments[1:], ""], strict=False):
            if re.fullmatch(r"[-+][a-z]+", flag):
                if "e" in flag or following == "errexit":
                    self.exits_on_error = flag[0] == "-" and not self.is_trapped
                if following == "pipefail":
                    self.has_pipefail = flag[0] == "-"

    def program(self, call: Invocation, streams: Streams) -> None:
        flow = self.flow
        flow.facts.programs.append(Mention(call.at, call.name))
        runs_other_code = call.name in _RUNNING_OTHER_CODE
        first_argument = text_of(call.arguments[0]) if call.arguments else ""
        if runs_other_code and _SCRIPT_FILE.fullmatch(first_argument):
            flow.facts.other_scripts.append(Mention(call.at, first_argument))
        known = PROGRAMS.get(call.name)
        printed = known(call) if known else UNKNOWN
        if printed != SILENT:
            self.write(call.at, streams, "1", printed)
        may_give_verdict = self.sink(streams, "1") == "stdout"
        if may_give_verdict and (runs_other_code or not known):
            flow.run_unknown_code(call.at)
        elif runs_other_code or call.name in ("tee", "awk"):
            self.write(call.at, streams, "2", UNKNOWN)
        if call.name in _RUNNING_IN_THIS_SHELL or (may_give_verdict and runs_other_code):
            flow.skip(call.at, f"what `{call.name}` runs here")
        elif may_give_verdict and HOLE in call.name:
            flow.skip(call.at, "this command, whose name is worked out at run time")

    def write(self, at: Position, streams: Streams, descriptor: str, values: Values) -> None:
        sink = self.sink(streams, descriptor)
        if isinstance(sink, list):
            sink.append(values)
        elif sink:
            self.flow.say(at, sink, values)
        elif descriptor not in streams.sinks:
            self.flow.say(at, "redirected", values)
