"""Follows a bash script through its lists, pipes, branches and functions."""

import re
from dataclasses import replace
from functools import partial

from hookwright.lint.facts.bash_commands import Commands, Io
from hookwright.lint.facts.model import Comparison, Mention
from hookwright.lint.facts.programs import is_test
from hookwright.lint.facts.shell_syntax import Chain, Command, Parser, Pipeline
from hookwright.lint.facts.shell_words import Substitution
from hookwright.lint.facts.values import UNKNOWN, Dynamic, Values, blurred, only, text_of

_STATUS = re.compile(r"\$\?|PIPESTATUS|lastpipe|\bexit *$", re.MULTILINE)


class Bash(Commands):
    def run(self) -> None:
        script = Parser(self.text).commands()
        self.block(script, Io())
        # A script exits with the status of its last command.
        if script and self.flow.state.is_live and not self.is_trapped:
            last = script[-1]
            if all(p.joint != "||" for p in last) and (test := self.failing_test(last[0])):
                self.flow.perhaps(partial(self.flow.exit, test.at, 1, "last test"))

    def block(self, chains: list[Chain], io: Io) -> None:
        for chain, following in zip(chains, [*chains[1:], None], strict=False):
            earlier = len(self.flow.subshell_rejections)
            self.chain(chain, io)
            is_piped_loop = len(chain) == 1 and [c.kind for c in chain[0].commands[1:][-1:]] == [
                "loop"
            ]
            # Unless the loop's status ends the script or is looked at, it is lost.
            if (
                is_piped_loop
                and following
                and not self.exits_on_error
                and not _STATUS.search(self.text)
            ):
                self.flow.facts.swallowed_exits += self.flow.subshell_rejections[earlier:]

    def chain(self, chain: Chain, io: Io) -> None:
        first, *rest = chain
        self.pipeline(first, replace(io, is_tested=True) if rest else io)
        if not rest:
            if self.exits_on_error and not io.is_tested and (test := self.failing_test(first)):
                self.flow.facts.fragile.append(test)
            return
        # After anything but a test, `||` handles an error rather than a finding.
        before = self.flow.in_error_handler
        is_probe = (
            self.failing_test(first) or first.is_negated or first.commands[0].kind != "simple"
        )
        self.flow.in_error_handler |= rest[0].joint == "||" and not is_probe
        joints = [pipeline.joint for pipeline in rest]
        if joints[-1] == "||" and set(joints[:-1]) == {"&&"}:
            self.flow.branches(
                [partial(self.chain, rest[:-1], io), partial(self.chain, rest[-1:], io)]
            )
        else:
            self.flow.perhaps(partial(self.chain, rest, io))
        self.flow.in_error_handler = before

    def failing_test(self, pipeline: Pipeline) -> Mention | None:
        """The test whose plain "no" becomes this pipeline's status."""
        commands = pipeline.commands if self.has_pipefail else pipeline.commands[-1:]
        for command in commands if not pipeline.is_negated else ():
            name, *arguments = [word.literal for word in command.words] or [""]
            if command.kind != "simple":
                continue
            if is_test(name, arguments) or (name == "((" and "++" in command.words[0].source):
                return Mention(self.at(command.start), name)
            parts = command.words[0].parts if name.endswith("=") and not arguments else []
            for body in (part.body for part in parts if isinstance(part, Substitution)):
                if body and len(body[-1]) == 1:
                    return self.failing_test(body[-1][0])
        return None

    def pipeline(self, pipeline: Pipeline, io: Io) -> None:
        *feeders, last = pipeline.commands
        io = replace(io, is_tested=True) if pipeline.is_negated else io
        for command in feeders:
            io = replace(io, stdin=self.captured(partial(self.command, command), io))
        if feeders and last.kind != "simple":
            self.flow.scope("subshell", partial(self.command, last, io))
            self.flow.out_of_sight(self.at(last.start))  # its exit status is lost to us
        else:
            self.command(last, io)

    def command(self, command: Command, io: Io) -> None:
        self.flow.spend(4)
        io = self.redirected(command, io)
        if command.kind == "simple":
            self.simple(command, io)
        elif command.kind == "if":
            self.conditional(command.arms, io)
        elif command.kind == "case":
            self.case(command, io)
        elif command.kind == "function":
            self.functions[command.words[0].literal] = command
        elif command.kind == "loop":
            self.loop(command, io)
        elif command.kind == "subshell":
            self.flow.scope("subshell", partial(self.block, command.arms[0][1], io))
        else:
            self.block(command.arms[0][1], io)

    def conditional(self, arms: list[tuple[list[Chain], list[Chain]]], io: Io) -> None:
        (condition, body), *rest = arms
        self.block(condition, replace(io, is_tested=True))
        if rest:
            self.flow.branches([partial(self.block, body, io), partial(self.conditional, rest, io)])
        else:
            self.block(body, io)

    def case(self, command: Command, io: Io) -> None:
        subject = only(self.value(command.words[0], io))
        names = [tuple(text_of(self.value(p, io)) for p in arm) for arm in command.patterns]
        for words, candidates in zip(command.patterns, names, strict=True):
            if isinstance(subject, Dynamic) and all(map(str.isidentifier, candidates)):
                found = Comparison(self.at(words[0].start), subject, "equals", candidates)
                self.flow.facts.comparisons.append(found)
        bodies = [body for _, body in command.arms] + ([] if ("*",) in names else [[]])
        self.flow.branches(partial(self.block, body, io) for body in bodies)

    def loop(self, command: Command, io: Io) -> None:
        condition, body = command.arms[0]
        for word in command.words:
            self.value(word, io)
        variables = self.flow.variables
        variables.update({name: blurred(values) for name, values in variables.items()})
        variables.update({word.literal: UNKNOWN for word in command.words[:1]})
        self.block(condition, replace(io, is_tested=True))
        self.flow.scope("loop", partial(self.flow.perhaps, partial(self.block, body, io)))

    def enter(self, function: Command, arguments: list[Values], io: Io) -> None:
        body = function.arms[0][1]
        inside = [chain for _, chains in body[0][0].commands[0].arms for chain in chains]
        if any(chain[1:] or chain[0].commands[0].kind != "simple" for chain in inside):
            # We do not work out conditions, so a constant could reach a branch that it never does.
            arguments = [blurred(argument) for argument in arguments]
        self.frames.append((function, arguments))
        self.flow.scope("function", partial(self.block, body, io))
        self.frames.pop()
