"""Cuts bash into words and operators. It gives up on what it does not know."""

import re
from dataclasses import dataclass, field
from typing import Any

from hookwright.lint.facts.flow import TooIntricateError

_BLANK = re.compile(r"(?:[ \t]|\\\n|#.*)*+")
_OPERATOR = re.compile(
    r"\d?(?:<<<|<<-?|>>|[<>]&|>\||[<>](?!\())|&>>?|&&|\|\||;;&?|;&|\|&|[;&|()\n]"
)
_PLAIN = re.compile(r"""[^\s;&|()<>'"`$\\]+""")
_QUOTED = re.compile(r"""[^"`$\\]+|.""", re.DOTALL)
_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*|[\d@*#?$!-])|\{(\w+)\})")
_ANSI_STRING = re.compile(r"\$'(?:[^'\\]|\\.)*+'", re.DOTALL)
_BACKTICKS = re.compile(r"`(?:[^`\\]|\\.)*+`", re.DOTALL)
_CLOSERS = {"(": ")", "{": "}"}


@dataclass
class Variable:
    name: str
    start: int


@dataclass
class Substitution:
    body: list[Any] | None  # the commands of `$(...)`; None for an expansion that we do not read


@dataclass
class Word:
    start: int
    parts: list[str | Variable | Substitution] = field(default_factory=list)
    source: str = ""

    @property
    def literal(self) -> str:
        return "".join(part for part in self.parts if isinstance(part, str))


class Words:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.heredocs: list[tuple[Word, bool]] = []  # each delimiter, and whether tabs may lead

    def commands(self, *closers: str) -> list[Any]:
        raise NotImplementedError

    def operator(self) -> str:
        """The operator that comes next, if one does."""
        self.at = self.expect(_BLANK).end()
        found = _OPERATOR.match(self.text, self.at)
        return found[0] if found else ""

    def take(self, token: str) -> None:
        self.operator()
        if not self.text.startswith(token, self.at):
            raise TooIntricateError
        self.at += len(token)
        while token == "\n" and self.heredocs:
            self.heredoc(*self.heredocs.pop(0))

    def expect(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (found := pattern.match(self.text, self.at)):
            raise TooIntricateError
        self.at = found.end()
        return found

    def word(self) -> Word:
        self.operator()
        word = Word(self.at)
        while self.at < len(self.text) and self.piece(word):
            pass
        if self.at == word.start:
            raise TooIntricateError
        word.source = self.text[word.start : self.at]
        return word

    def piece(self, word: Word) -> bool:
        text, at = self.text, self.at
        if text[at] == "'":
            self.at = text.index("'", at + 1) + 1
            word.parts.append(text[at + 1 : self.at - 1])
        elif text[at] == '"':
            self.at += 1
            self.quoted(word, len(text), '"')
            self.take('"')
        elif text[at] == "\\":
            word.parts.append(text[at + 1 : at + 2].strip("\n"))
            self.at += 2
        elif text.startswith("$'", at):
            self.expect(_ANSI_STRING)
            word.parts.append(Substitution(None))
        elif text[at] in "$`" or text.startswith(("<(", ">("), at):
            word.parts.append(self.expansion())
        elif text[at] == "(" and text[at - 1] == "=" and at > word.start:  # an array
            self.skip_brackets()
            word.parts.append(Substitution(None))
        elif _PLAIN.match(text, at):
            word.parts.append(self.expect(_PLAIN)[0])
        else:
            return False
        return True

    def quoted(self, word: Word, end: int, closer: str) -> None:
        text = self.text
        word.parts.append("")
        while self.at < end and text[self.at] != closer:
            if text[self.at] in "$`":
                word.parts.append(self.expansion())
            elif text[self.at] == "\\" and text[self.at + 1 : self.at + 2] in {*"$`\\\n", closer}:
                word.parts.append(text[self.at + 1 : self.at + 2].strip("\n"))
                self.at += 2
            elif found := _QUOTED.match(text, self.at, end):
                word.parts.append(found[0])
                self.at = found.end()

    def expansion(self) -> str | Variable | Substitution:
        text, at = self.text, self.at
        if found := _VARIABLE.match(text, at):
            self.at = found.end()
            return Variable(found[1] or found[2], at)
        if text[at] == "`":
            self.expect(_BACKTICKS)
            return Substitution(None)
        self.at += 1
        if text.startswith(("((", "{"), self.at):
            self.skip_brackets()
            return Substitution(None)
        if not text.startswith("(", self.at):
            return "$"
        self.at += 1
        body = self.commands(")")
        self.take(")")
        return Substitution(body)

    def skip_brackets(self) -> None:
        opener, depth = self.text[self.at], 0
        for index in range(self.at, len(self.text)):
            depth += (self.text[index] == opener) - (self.text[index] == _CLOSERS[opener])
            if not depth:
                self.at = index + 1
                return
        raise TooIntricateError

    def heredoc(self, word: Word, allows_tabs: bool) -> None:
        """Turns the delimiter's word into the text that it introduces."""
        name, tabs = word.literal, "\t*" if allows_tabs else ""
        closing = re.compile(rf"^{tabs}{re.escape(name)}$", re.MULTILINE).search(self.text, self.at)
        if not closing:
            raise TooIntricateError
        word.start, word.parts = self.at, []
        if word.source == name:
            self.quoted(word, closing.start(), "")
        else:
            word.parts.append(self.text[self.at : closing.start()])
        self.at = closing.end()
