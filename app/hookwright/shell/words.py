"""Turns the grammar's nodes into words, without their quotes and escapes."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from hookwright.shell.grammar import here_document_lines
from hookwright.shell.syntax import (
    Block,
    Expansion,
    ShellSyntaxError,
    Substitution,
    Variable,
    Word,
    WordPart,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_RUNNING_COMMANDS = ("command_substitution", "process_substitution")
_OTHER_EXPANSIONS = ("expansion", "arithmetic_expansion", "ansi_c_string", "array")
_PIECES = ("string", "raw_string", *_RUNNING_COMMANDS, *_OTHER_EXPANSIONS)

_VARIABLE = r"\$(?P<name>[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-])"
_BACKTICKS = r"(?P<backticks>`[^`]*`)"  # The grammar leaves these unread in a here-document.
# A backslash escapes other characters in each of the three places.
_UNQUOTED = re.compile(rf"\\(?P<escaped>.)|{_VARIABLE}", re.DOTALL)
_IN_QUOTES = re.compile(rf'\\(?P<escaped>[$`"\\\n])|{_VARIABLE}')
_IN_HERE_DOCUMENT = re.compile(rf"\\(?P<escaped>[$`\\\n])|{_VARIABLE}|{_BACKTICKS}")
_BRACED_VARIABLE = re.compile(r"\$\{(\w+)\}")


class WordReader:
    def __init__(self, text: str, read_block: Callable[["Node"], Block]) -> None:
        self.text = text
        self.read_block = read_block

    def source(self, node: "Node") -> str:
        return self.text[node.start_byte : node.end_byte]

    def words(self, nodes: Iterable["Node"]) -> list[Word]:
        """Nodes that touch are one word, though the grammar often gives them apart."""
        groups: list[list[Node]] = []
        for node in nodes:
            if groups and self._touch(groups[-1][-1], node):
                groups[-1].append(node)
            else:
                groups.append([node])
        return [self.word(group[0].start_byte, group[-1].end_byte, group) for group in groups]

    def word(self, start: int, end: int, nodes: Iterable["Node"] = ()) -> Word:
        return Word(start, end, self.text[start:end], self._parts(start, end, nodes, _UNQUOTED))

    def here_document(self, body: "Node", closer: "Node", is_quoted: bool) -> Word:
        start = self.text.rfind("\n", 0, body.start_byte) + 1
        end = self.text.rfind("\n", 0, closer.start_byte) + 1
        source = self.text[start:end]
        if is_quoted:
            return Word(start, end, source, [source])
        return Word(start, end, source, self._parts(start, end, body.children, _IN_HERE_DOCUMENT))

    def here_document_set_aside(self, name: Word) -> Word:
        """The grammar has not seen its body, so any commands in it are not known."""
        if (lines := here_document_lines(self.text, name.end, name.literal)) is None:
            raise ShellSyntaxError(name.start)
        start, end, _ = lines
        source = self.text[start:end]
        if name.source != name.literal:
            return Word(start, end, source, [source])
        if "$(" in source or "${" in source:
            return Word(start, end, source, [Expansion([])])
        return Word(start, end, source, self._parts(start, end, (), _IN_HERE_DOCUMENT))

    def bodies(self, node: "Node") -> list[Block]:
        """The commands that are run to work out an expansion."""
        if node.type in _RUNNING_COMMANDS:
            return [self.read_block(node)]
        return [body for child in node.children for body in self.bodies(child)]

    def _touch(self, first: "Node", second: "Node") -> bool:
        return not self.text[first.end_byte : second.start_byte].replace("\\\n", "")

    def _parts(
        self, start: int, end: int, nodes: Iterable["Node"], specials: re.Pattern[str]
    ) -> list[WordPart]:
        parts: list[WordPart] = []
        for piece in _pieces(nodes):
            # Inside quotes, a node can begin with the blanks before it.
            source = self.source(piece).lstrip()
            piece_start = piece.end_byte - len(source)
            parts += self._plain(start, piece_start, specials)
            parts += self._piece(piece, piece_start, source)
            start = piece.end_byte
        parts += self._plain(start, end, specials)
        return [part for part in parts if part != ""]

    def _piece(self, node: "Node", start: int, source: str) -> list[WordPart]:
        if node.type == "raw_string":
            return [source[1:-1]]
        if node.type == "string":
            return self._parts(start + 1, node.end_byte - 1, node.children, _IN_QUOTES)
        if node.type == "command_substitution" and not source.startswith("$(("):
            return [Substitution(self.read_block(node))]
        if variable := _BRACED_VARIABLE.fullmatch(source):
            return [Variable(variable[1], start)]
        return [Expansion(self.bodies(node))]

    def _plain(self, start: int, end: int, specials: re.Pattern[str]) -> Iterator[WordPart]:
        for special in specials.finditer(self.text, start, end):
            yield self.text[start : special.start()]
            if special["name"]:
                yield Variable(special["name"], special.start())
            elif special["escaped"]:
                yield special["escaped"].strip("\n")
            else:
                yield Expansion([])
            start = special.end()
        yield self.text[start:end]


def _pieces(nodes: Iterable["Node"]) -> Iterator["Node"]:
    """The outermost nodes that are quoted or expanded. The text between them is plain."""
    for node in nodes:
        if node.type in _PIECES:
            yield node
        else:
            yield from _pieces(node.children)
