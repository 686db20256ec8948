"""The parts of a bash script. `start` and `end` are indexes into its text."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import assert_never


class ShellSyntaxError(Exception):
    """The text is not valid bash, or it uses a form that the grammar cannot read."""

    def __init__(self, offset: int) -> None:
        super().__init__(f"The script cannot be read from character {offset + 1} on.")
        self.offset = offset


@dataclass
class Variable:
    """`$name` or `${name}`."""

    name: str
    start: int


@dataclass
class Substitution:
    """`$(...)`, or the same in backticks."""

    body: "Block"


@dataclass
class Expansion:
    """Any other text that is worked out at run time, such as `${name:-x}` or `$((1 + 2))`."""

    bodies: list["Block"]  # the commands inside it


WordPart = str | Variable | Substitution | Expansion


@dataclass
class Word:
    start: int
    end: int
    source: str  # as written
    parts: list[WordPart]  # without quotes and escapes

    @property
    def literal(self) -> str:
        """The text, without whatever is expanded at run time."""
        return "".join(part for part in self.parts if isinstance(part, str))

    @property
    def is_literal(self) -> bool:
        return all(isinstance(part, str) for part in self.parts)

    @property
    def bodies(self) -> Iterator["Block"]:
        """The commands that are run to expand the word."""
        for part in self.parts:
            if isinstance(part, Substitution):
                yield part.body
            elif isinstance(part, Expansion):
                yield from part.bodies


@dataclass
class Assignment:
    name: str
    value: Word
    is_partial: bool  # `name+=` or `name[1]=`


@dataclass
class Redirection:
    operator: str  # with its descriptor, such as `2>&`
    target: Word  # for `<<` and `<<-`, the text of the here-document

    @property
    def is_here_document(self) -> bool:
        return self.operator.lstrip("0123456789") in ("<<", "<<-")


@dataclass
class _Redirectable:
    start: int
    redirections: list[Redirection] = field(default_factory=list, kw_only=True)


@dataclass
class SimpleCommand(_Redirectable):
    """A program with its arguments. `[[ ... ]]` and `(( ... ))` are read as one too."""

    assignments: list[Assignment]  # before the words, or after `local`, `export` and the like
    words: list[Word]


@dataclass
class IfCommand(_Redirectable):
    arms: list[tuple["Block", "Block"]]  # each condition, with its body
    otherwise: "Block"


@dataclass
class CaseCommand(_Redirectable):
    subject: Word
    arms: list[tuple[list[Word], "Block"]]  # the patterns, with their body


@dataclass
class LoopCommand(_Redirectable):
    variable: str  # this and `items` belong to `for`, and `condition` to `while` and `until`
    items: list[Word]
    condition: "Block"
    body: "Block"


@dataclass
class GroupCommand(_Redirectable):
    body: "Block"
    is_subshell: bool


@dataclass
class FunctionDefinition(_Redirectable):
    name: str
    body: "Command"


Command = SimpleCommand | IfCommand | CaseCommand | LoopCommand | GroupCommand | FunctionDefinition


@dataclass
class Pipeline:
    joint: str  # the `&&` or `||` before it; empty for the first of a chain
    commands: list[Command]
    is_negated: bool = False


Chain = list[Pipeline]
Block = list[Chain]


def simple_commands(block: Block) -> Iterator[SimpleCommand]:
    """Every one, also those inside branches, functions and substitutions."""
    return (each for each in _within(block) if isinstance(each, SimpleCommand))


def all_words(block: Block) -> Iterator[Word]:
    """Every argument, assigned value, `case` pattern, redirection target and here-document."""
    return (each for each in _within(block) if isinstance(each, Word))


def commands_of(block: Block) -> list[Command]:
    """Those directly in the block."""
    return [command for chain in block for pipeline in chain for command in pipeline.commands]


def _within(block: Block) -> Iterator[Command | Word]:
    waiting: list[Command | Word] = [*reversed(commands_of(block))]
    while waiting:
        each = waiting.pop()
        yield each
        if not isinstance(each, Word):
            waiting += [redirection.target for redirection in reversed(each.redirections)]
        waiting += reversed(_children(each))


def _children(parent: Command | Word) -> list[Command | Word]:
    children: list[Command | Word] = []
    match parent:
        case Word():
            children += [command for body in parent.bodies for command in commands_of(body)]
        case SimpleCommand():
            children += [assignment.value for assignment in parent.assignments]
            children += parent.words
        case IfCommand():
            for condition, body in parent.arms:
                children += commands_of(condition + body)
            children += commands_of(parent.otherwise)
        case CaseCommand():
            children.append(parent.subject)
            for patterns, body in parent.arms:
                children += [*patterns, *commands_of(body)]
        case LoopCommand():
            children += [*parent.items, *commands_of(parent.condition + parent.body)]
        case GroupCommand():
            children += commands_of(parent.body)
        case FunctionDefinition():
            children.append(parent.body)
        case _:
            assert_never(parent)
    return children
