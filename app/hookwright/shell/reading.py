"""Turns the grammar's tree into commands, grouped as bash groups them."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hookwright.shell.grammar import syntax_tree
from hookwright.shell.syntax import (
    Assignment,
    Block,
    CaseCommand,
    Chain,
    Command,
    Expansion,
    FunctionDefinition,
    GroupCommand,
    IfCommand,
    LoopCommand,
    Pipeline,
    Redirection,
    ShellSyntaxError,
    SimpleCommand,
    Word,
)
from hookwright.shell.words import WordReader

if TYPE_CHECKING:
    from tree_sitter import Node

_SEQUENCES = ("list", "pipeline", "negated_command")
_OPERATORS = ("&&", "||", "|", "|&", "!")
_REDIRECTIONS = ("file_redirect", "heredoc_redirect")
_TEST_EXPRESSIONS = ("binary_expression", "unary_expression", "parenthesized_expression")
_REDIRECTION_OPERATOR = re.compile(r"\d*(?:<<<|<<-?|&>>?|[<>]&|>>|>\||<>|[<>])")
_CLOSING_KEYWORDS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")


def parse(text: str) -> Block:
    """Raises `ShellSyntaxError`."""
    try:
        return _ScriptReader(text).block(syntax_tree(text).children)
    except RecursionError:
        raise ShellSyntaxError(0) from None


class _ScriptReader:
    def __init__(self, text: str) -> None:
        self.text = text
        self.reader = WordReader(text, lambda node: self.block(node.children))

    def block(self, nodes: Iterable["Node"]) -> Block:
        return [self.chain(node) for node in nodes if node.is_named and node.type != "comment"]

    def chain(self, node: "Node") -> Chain:
        chain = [Pipeline("", [])]
        for item in self.in_order(node):
            if not isinstance(item, str):
                chain[-1].commands.append(item)
            elif item in ("&&", "||"):
                chain.append(Pipeline(item, []))
            elif item == "!":
                chain[-1].is_negated = True
        return chain

    def in_order(self, node: "Node") -> list[Command | str]:
        """Commands and the operators between them. The grammar nests these unlike bash."""
        if node.type in _OPERATORS:
            return [node.type]
        if node.type in _SEQUENCES:
            return [item for child in _children(node) for item in self.in_order(child)]
        if node.type not in ("redirected_statement", *_REDIRECTIONS):
            return [self.command(node)]
        body = node.child_by_field_name("body")
        items: list[Command | str] = [SimpleCommand(node.start_byte, [], [])]
        if body:
            items = self.in_order(body)
        last = items[-1]
        assert not isinstance(last, str)
        for redirection in [node] if node.type in _REDIRECTIONS else _children(node):
            if redirection != body:
                items += self.redirect(last, redirection)
        return items

    def redirect(self, command: Command, node: "Node") -> list[Command | str]:
        """Adds a redirection. Gives back the rest of the line, where the grammar put it inside."""
        operator = _REDIRECTION_OPERATOR.match(self.text, node.start_byte)
        if not operator:
            raise ShellSyntaxError(node.start_byte)
        rest: list[Command | str] = []
        if node.type == "heredoc_redirect":
            command.redirections.append(Redirection(operator[0], self.here_document(node)))
            arguments = self.reader.words(node.children_by_field_name("argument"))
            for index, child in enumerate(node.children):
                is_chained = node.field_name_for_child(index) in ("operator", "right")
                if child.type in _REDIRECTIONS:
                    self.redirect(command, child)
                elif is_chained or child.type == "pipeline":
                    rest += self.in_order(child)
        else:
            arguments = self.reader.words(node.children_by_field_name("destination"))
            is_closing = self.text.startswith("-", operator.end()) and operator[0].endswith("&")
            if is_closing or not arguments:
                arguments.insert(0, self.reader.word(operator.end(), operator.end() + 1))
            redirection = Redirection(operator[0], arguments.pop(0))
            if redirection.is_here_document:
                redirection.target = self.reader.here_document_set_aside(redirection.target)
            command.redirections.append(redirection)
        if isinstance(command, SimpleCommand):
            command.words += arguments
        return rest

    def here_document(self, node: "Node") -> Word:
        parts = {child.type: child for child in node.children}
        if not {"heredoc_start", "heredoc_body", "heredoc_end"} <= parts.keys():
            raise ShellSyntaxError(node.start_byte)
        is_quoted = any(quote in self.reader.source(parts["heredoc_start"]) for quote in "'\"\\")
        return self.reader.here_document(parts["heredoc_body"], parts["heredoc_end"], is_quoted)

    def command(self, node: "Node") -> Command:
        start = node.start_byte
        match node.type:
            case "if_statement":
                return self.conditional(node)
            case "case_statement":
                return self.case(node)
            case "for_statement" | "c_style_for_statement" | "while_statement":
                return self.loop(node)
            case "function_definition":
                return self.function(node)
            case "compound_statement" if node.children[0].type == "((":
                return self.arithmetic(node)
            case "compound_statement" | "subshell":
                return GroupCommand(start, self.block(node.children), node.type == "subshell")
            case "test_command":
                return SimpleCommand(start, [], self.reader.words(_test_tokens(node)))
            case "variable_assignment":
                return SimpleCommand(start, [self.assignment(node)], [])
            case "command" | "declaration_command" | "unset_command" | "variable_assignments":
                return self.simple(node)
        raise ShellSyntaxError(start)

    def simple(self, node: "Node") -> SimpleCommand:
        command = SimpleCommand(node.start_byte, [], [])
        word_nodes = []
        for child in _children(node):
            if child.type == "variable_assignment":
                command.assignments.append(self.assignment(child))
            elif child.type in _REDIRECTIONS:
                self.redirect(command, child)
            elif child.type == "subshell":  # `print(1)`, which bash refuses
                raise ShellSyntaxError(child.start_byte)
            else:
                word_nodes.append(child)
        command.words = self.reader.words(word_nodes) + command.words
        if command.words and command.words[0].source in _CLOSING_KEYWORDS:
            raise ShellSyntaxError(command.start)
        return command

    def assignment(self, node: "Node") -> Assignment:
        target, operator, *value = node.children
        name, bracket, _ = self.reader.source(target).partition("[")
        word = self.reader.word(operator.end_byte, node.end_byte, value)
        return Assignment(name, word, is_partial=bool(bracket) or operator.type == "+=")

    def arithmetic(self, node: "Node") -> SimpleCommand:
        opener, closer = node.children[0], node.children[-1]
        start, end = opener.end_byte, closer.start_byte
        inside = Word(start, end, self.text[start:end], [Expansion(self.reader.bodies(node))])
        words = [*self.reader.words([opener]), inside, *self.reader.words([closer])]
        return SimpleCommand(node.start_byte, [], words)

    def conditional(self, node: "Node") -> IfCommand:
        command = IfCommand(node.start_byte, [], [])
        for clause in [node, *node.children]:
            nodes = [each for each in clause.children if not each.type.endswith("_clause")]
            if clause is node or clause.type == "elif_clause":
                then = [each.type for each in nodes].index("then")
                command.arms.append((self.block(nodes[:then]), self.block(nodes[then:])))
            elif clause.type == "else_clause":
                command.otherwise = self.block(nodes)
        return command

    def case(self, node: "Node") -> CaseCommand:
        subject = self.reader.words(node.children_by_field_name("value"))[0]
        command = CaseCommand(node.start_byte, subject, [])
        for arm in (child for child in node.children if child.type == "case_item"):
            patterns = self.reader.words(arm.children_by_field_name("value"))
            bracket = [each.type for each in arm.children].index(")")
            command.arms.append((patterns, self.block(arm.children[bracket:])))
        return command

    def loop(self, node: "Node") -> LoopCommand:
        variable = node.child_by_field_name("variable")
        is_while = node.type == "while_statement"
        return LoopCommand(
            node.start_byte,
            variable=self.reader.source(variable) if variable else "",
            items=self.reader.words(node.children_by_field_name("value")),
            condition=self.block(node.children_by_field_name("condition")) if is_while else [],
            body=self.block(node.children[-1].children),
        )

    def function(self, node: "Node") -> FunctionDefinition:
        [name] = node.children_by_field_name("name")
        [body] = map(self.command, node.children_by_field_name("body"))
        for redirection in node.children_by_field_name("redirect"):
            self.redirect(body, redirection)
        return FunctionDefinition(node.start_byte, self.reader.source(name), body)


def _children(node: "Node") -> list["Node"]:
    return [child for child in node.children if child.type != "comment"]


def _test_tokens(node: "Node") -> Iterator["Node"]:
    for child in _children(node):
        if child.type in _TEST_EXPRESSIONS:
            yield from _test_tokens(child)
        else:
            yield child
