"""The small language of claims and quoted values, such as `median(heldout_loss(seed=all)) < 1`.

Python's parser supplies the tree. Nothing in it is ever run: each kind of node that is allowed
is interpreted here, and any other is refused.
"""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from nnlab_site.errors import InputError, listing, unknown
from nnlab_site.precompute.controls import Control
from nnlab_site.precompute.readouts import Readout
from nnlab_site.prose.quantity import FUNCTIONS, Quantity, combine, select
from nnlab_site.reading.values import RANGE, whole_range

_LONGEST = 1000
# Keeps the interpreter well inside Python's recursion limit.
_MOST_OPERATORS = 100
_MOST_DIGITS = 15
_ARGUMENTS = {
    None: "one value",
    "control": "a value and at most one control",
    "digits": f"a value and a number of decimals from 0 to {_MOST_DIGITS}",
}
_OPERATORS: dict[type[ast.AST], Any] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    # A missing value, as in a diverged run, supports no claim.
    ast.NotEq: lambda left, right: np.less(left, right) | np.greater(left, right),
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
}


@dataclass
class _Facts:
    readouts: Mapping[str, Readout]
    seen: dict[ast.expr, Quantity] = field(default_factory=dict)
    """What each part came to, for the message of a claim that fails."""


_Term = Callable[[_Facts], Quantity]


@dataclass(frozen=True)
class Expression:
    text: str
    term: _Term
    readouts: tuple[str, ...]
    """The names of those that it reads."""

    def quote(self, readouts: Mapping[str, Readout]) -> str:
        """The one value that the expression comes to, as a reader sees it."""
        result = self._evaluate(_Facts(readouts))
        if result.values.size != 1:
            raise InputError(
                f"{self.text} has {result.values.size} values. Take a median or a max."
            )
        if result.values.dtype.kind == "f" and not np.isfinite(result.values).all():
            raise InputError(f"{self.text} has no value in that state. Quote another.")
        return result.texts()[0]

    def check(self, readouts: Mapping[str, Readout]) -> None:
        """A claim about several states has to hold in all of them."""
        facts = _Facts(readouts)
        if not self._evaluate(facts).values.all():
            parts = {ast.unparse(node): quantity for node, quantity in facts.seen.items()}
            actual = "".join(
                f"\n    {part} = {listing(quantity.exact_texts(), most=12)}"
                for part, quantity in parts.items()
            )
            raise InputError(f"{self.text} does not hold. Change the figure or the text.{actual}")

    def _evaluate(self, facts: _Facts) -> Quantity:
        try:
            with np.errstate(all="ignore"):
                return self.term(facts)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(
                f"the parts of {self.text} do not fit together. Compare numbers with numbers, "
                "and lists of states with lists of the same length."
            ) from error


def parse_expression(text: str, controls: Sequence[Control]) -> Expression:
    return _Compiler(controls).expression(text, _tree(text))


def parse_claim(text: str, controls: Sequence[Control]) -> Expression:
    tree = _tree(text)
    if not isinstance(tree, ast.Compare | ast.BoolOp):
        raise InputError(f'"{text}" compares nothing. Write one like "heldout_accuracy >= 0.9".')
    return _Compiler(controls).expression(text, tree)


def _tree(text: str) -> ast.expr:
    if len(text) > _LONGEST:
        raise InputError(f"it is longer than {_LONGEST:,} characters. Split it.")

    def spelled_out(ends: re.Match[str]) -> str:
        return str(list(whole_range(*ends.groups())))

    try:
        tree = ast.parse(RANGE.sub(spelled_out, " ".join(text.split())), mode="eval").body
    except (SyntaxError, ValueError, RecursionError) as error:
        raise InputError(
            f'cannot read "{text}". Write something like "heldout_loss(width=8) < 0.5".'
        ) from error
    operators = (ast.operator, ast.unaryop, ast.cmpop)
    if sum(isinstance(node, operators) for node in ast.walk(tree)) > _MOST_OPERATORS:
        raise InputError(f"it has more than {_MOST_OPERATORS} operators. Split it.")
    return tree


class _Compiler:
    def __init__(self, controls: Sequence[Control]) -> None:
        self.controls = controls
        self.axes = {control.name: axis for axis, control in enumerate(controls)}
        self.readouts: list[str] = []

    def expression(self, text: str, tree: ast.expr) -> Expression:
        term = self.term(tree)
        return Expression(text, term, tuple(dict.fromkeys(self.readouts)))

    def term(self, node: ast.expr) -> _Term:
        match node:
            case ast.Constant(value=int() | float() | str() as value):
                return lambda _: Quantity(np.asarray(value), "")
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return self._joined(np.subtract, [ast.Constant(0), operand])
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return self._joined(_OPERATORS[type(op)], [left, right])
            case ast.BoolOp(op, values):
                return self._joined(_OPERATORS[type(op)], values)
            case ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
                return self._joined(_OPERATORS[type(op)], [left, right])
            case ast.Compare(left, [op, *ops], [middle, *rest]) if ops:
                chain = [ast.Compare(left, [op], [middle]), ast.Compare(middle, ops, rest)]
                return self._joined(np.logical_and, chain)
            case ast.Name(name):
                return self._noted(node, self._reading(name, []))
            case ast.Call(ast.Name(name), [], keywords):
                return self._noted(node, self._reading(name, keywords))
            case ast.Call(ast.Name(name), [subject, *options], []):
                return self._noted(node, self._applied(name, subject, options))
        raise InputError(
            f'"{ast.unparse(node)}" is not allowed. Use readouts, numbers, + - * /, comparisons, '
            f'"and", "or" and the functions {listing(FUNCTIONS)}.'
        )

    def _joined(self, operator: Any, nodes: Sequence[ast.expr]) -> _Term:
        terms = [self.term(node) for node in nodes]
        return lambda facts: reduce(
            lambda left, right: combine(operator, left, right), (term(facts) for term in terms)
        )

    def _noted(self, node: ast.expr, term: _Term) -> _Term:
        return lambda facts: facts.seen.setdefault(node, term(facts))

    def _axis(self, name: str) -> int:
        if name not in self.axes:
            raise InputError(unknown("control", name, self.axes))
        return self.axes[name]

    def _reading(self, name: str, keywords: Sequence[ast.keyword]) -> _Term:
        self.readouts.append(name)
        chosen = [[control.start] for control in self.controls]
        for keyword in keywords:
            axis = self._axis(keyword.arg or "**")
            chosen[axis] = _indices(self.controls[axis], keyword.value)

        def read(facts: _Facts) -> Quantity:
            if name not in facts.readouts:
                raise InputError(unknown("readout", name, facts.readouts))
            return select(name, facts.readouts[name], self.controls, chosen)

        return read

    def _applied(self, name: str, subject: ast.expr, options: Sequence[ast.expr]) -> _Term:
        if name not in FUNCTIONS:
            raise InputError(
                f"{unknown('function', name, FUNCTIONS)} A readout takes name=value pairs."
            )
        function, term = FUNCTIONS[name], self.term(subject)
        match options:
            case []:
                option = None
            case [ast.Constant(value=int() as digits)] if (
                function.takes == "digits" and digits <= _MOST_DIGITS
            ):
                option = int(digits)
            case [ast.Name(control)] if function.takes == "control":
                option = self._axis(control)
            case _:
                raise InputError(f"{name}() takes {_ARGUMENTS[function.takes]}.")
        return lambda facts: function.apply(term(facts), option)


def _indices(control: Control, node: ast.expr) -> list[int]:
    match node:
        case ast.Name("all"):
            return list(range(len(control.values)))
        case ast.List([_, *_] as items):
            return [index for item in items for index in _indices(control, item)]
        case ast.Constant(value=int() | float() | str() as value):
            return [control.index(value)]
    return [control.index(ast.unparse(node).replace(" ", ""))]
