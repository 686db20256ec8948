"""Groups the words of a bash script into commands."""

import re
from dataclasses import dataclass, field
from typing import Literal

from hookwright.lint.facts.flow import TooIntricateError
from hookwright.lint.facts.shell_words import Word, Words

_KEYWORD = re.compile(r"(?:[a-z]+|[{}!]|\[\[|\]\])(?=[\s;&|()<>]|$)")
_FUNCTION = re.compile(r"function +([\w:-]+)(?: *\( *\))?|([\w:-]+) *\( *\)")
_REGEX = re.compile(r"""(?:\\.|"(?:[^"\\]|\\.)*+"|'[^']*+'|(?!\s(?:\]\]|&&|\|\|)).)++""")
_CASE_ENDS = (";;", ";&", ";;&")


@dataclass
class Command:
    start: int
    kind: Literal["simple", "if", "case", "loop", "group", "subshell", "function"] = "simple"
    words: list[Word] = field(default_factory=list)
    # A condition and its body for each arm of an `if`; one pair for a loop, group or function.
    arms: list[tuple[list["Chain"], list["Chain"]]] = field(default_factory=list)
    patterns: list[list[Word]] = field(default_factory=list)  # of each arm of a `case`
    redirections: list[tuple[str, Word]] = field(default_factory=list)


@dataclass
class Pipeline:
    joint: str  # "&&" or "||", or nothing for the first of a chain
    commands: list[Command]
    is_negated: bool


Chain = list[Pipeline]


class Parser(Words):
    def upcoming(self) -> str:
        operator = self.operator()
        keyword = _KEYWORD.match(self.text, self.at)
        return operator or (keyword[0] if keyword else "")

    def skip(self, *tokens: str) -> bool:
        start = self.at
        while (token := self.upcoming()) in tokens:
            self.take(token)
            start = -1
        return start < 0

    def commands(self, *closers: str) -> list[Chain]:
        chains = []
        self.skip("\n", ";")
        while self.upcoming() not in closers and self.at < len(self.text):
            chain = [self.pipeline("")]
            while (joint := self.operator()) in ("&&", "||"):
                self.skip(joint, "\n")
                chain.append(self.pipeline(joint))
            chains.append(chain)
            self.skip("\n", ";", "&")
        return chains

    def until(self, closer: str) -> list[Chain]:
        body = self.commands(closer)
        self.take(closer)
        return body

    def pipeline(self, joint: str) -> Pipeline:
        is_negated = self.skip("!")
        commands = [self.command()]
        while self.skip("|", "|&"):
            self.skip("\n")
            commands.append(self.command())
        return Pipeline(joint, commands, is_negated)

    def command(self) -> Command:
        first = self.upcoming()
        command = Command(self.at)
        self.opening(command, first)
        while True:
            operator = self.operator()
            if "<" in operator or ">" in operator:
                self.take(operator)
                command.redirections.append((operator, self.word()))
                if operator.endswith(("<<", "<<-")) and not operator.endswith("<<<"):
                    self.heredocs.append((command.redirections[-1][1], operator.endswith("-")))
            elif operator or self.at >= len(self.text) or command.kind != "simple":
                break
            else:
                command.words.append(self.word())
        if self.at == command.start:
            raise TooIntricateError
        return command

    def opening(self, command: Command, first: str) -> None:
        if self.text.startswith("((", self.at):
            self.skip_brackets()
            source = self.text[command.start : self.at]
            command.words = [Word(command.start, ["(("], source)]
        elif first in ("(", "{"):
            self.take(first)
            command.kind = "subshell" if first == "(" else "group"
            command.arms = [([], self.until(")" if first == "(" else "}"))]
        elif first == "[[":
            self.test(command)
        elif first == "if":
            self.conditional(command)
        elif first == "case":
            self.case(command)
        elif first in ("for", "while", "until"):
            self.loop(command, first)
        elif found := _FUNCTION.match(self.text, self.at):
            self.at = found.end()
            self.skip("\n")
            command.kind, command.words = "function", [Word(command.start, [found[1] or found[2]])]
            command.arms = [([], [[self.pipeline("")]])]
        elif first in ("then", "else", "elif", "fi", "do", "done", "esac", "}"):
            raise TooIntricateError

    def test(self, command: Command) -> None:
        while (token := self.upcoming()) != "]]":
            if operator := self.operator():
                self.take(operator)
                command.words.append(Word(self.at, [operator]))
            elif command.words and command.words[-1].source == "=~":
                command.words.append(Word(self.at, [self.expect(_REGEX)[0]]))
            else:
                command.words.append(self.word())
        self.take(token)

    def conditional(self, command: Command) -> None:
        command.kind = "if"
        while (keyword := self.upcoming()) in (("elif",) if command.arms else ("if",)):
            self.take(keyword)
            command.arms.append((self.until("then"), self.commands("elif", "else", "fi")))
        self.skip("else")
        command.arms.append(([], self.until("fi")))

    def case(self, command: Command) -> None:
        self.take("case")
        command.kind, command.words = "case", [self.word()]
        self.skip("\n")
        self.take("in")
        self.skip("\n")
        while self.upcoming() != "esac":
            self.skip("(")
            patterns = [self.word()]
            while self.skip("|"):
                patterns.append(self.word())
            self.take(")")
            command.patterns.append(patterns)
            command.arms.append(([], self.commands("esac", *_CASE_ENDS)))
            self.skip("\n", *_CASE_ENDS)
        self.take("esac")

    def loop(self, command: Command, keyword: str) -> None:
        self.take(keyword)
        command.kind = "loop"
        if keyword == "for" and self.operator() == "(":
            self.skip_brackets()
        while keyword == "for" and not self.operator():
            command.words.append(self.word())
        command.arms = [(self.until("do"), self.until("done"))]
