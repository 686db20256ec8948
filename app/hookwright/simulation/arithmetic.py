"""Simple sums, which the stand-in answers without a model."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction

_QUESTION = re.compile(
    r"(?:what(?: is|'s)|calculate|compute|how much is|quanto [ée])?\s*"
    r"([-+*/x().\d ]{3,200}?)[ =?.]*",
    re.IGNORECASE,
)
_OPERATORS: dict[type, Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def answer_to_sum(question: str) -> str | None:
    """The answer where the whole question is a sum, such as "What is 2+2?"."""
    if len(question) > 250 or not (found := _QUESTION.fullmatch(question)):
        return None
    expression = found[1].strip().lower().replace("x", "*")
    try:
        value = _value(ast.parse(expression, mode="eval").body)
    except (SyntaxError, ValueError, ZeroDivisionError):
        return None
    return str(value.numerator) if value.denominator == 1 else f"{float(value):.10g}"


def _value(node: ast.expr) -> Fraction:
    match node:
        case ast.Constant(value=int() | float() as number):
            return Fraction(str(number))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return -_value(operand)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_value(left), _value(right))
    raise ValueError("not a sum")
