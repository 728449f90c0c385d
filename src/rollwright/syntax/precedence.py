"""From the grammar's flat chain to a tree that respects precedence."""

from __future__ import annotations

from typing import NamedTuple

from rollwright.diagnostics import Diagnostic, Span, report
from rollwright.syntax import tree
from rollwright.syntax.source import edited, wrapped
from rollwright.syntax.tree import Expression, Level, Operator

OPERATORS: dict[str, tuple[str, Level]] = {
    **dict.fromkeys(("or", "ou", "||"), ("or", Level.OR)),
    **dict.fromkeys(("and", "e", "&&"), ("and", Level.AND)),
    **dict.fromkeys(("=", "==", "==="), ("==", Level.COMPARISON)),
    **dict.fromkeys(("<>", "!=", "!=="), ("!=", Level.COMPARISON)),
    **dict.fromkeys((">=", "=>"), (">=", Level.COMPARISON)),
    **dict.fromkeys(("<=", "=<"), ("<=", Level.COMPARISON)),
    **{symbol: (symbol, Level.COMPARISON) for symbol in "<>"},
    **{symbol: (symbol, Level.SUM) for symbol in "+-"},
    **{symbol: (symbol, Level.PRODUCT) for symbol in ("*", "/", "%", "//")},
    **dict.fromkeys(("^", "**"), ("^", Level.POWER)),
}


class Operand(NamedTuple):
    """An operand and its prefixes, which may turn out to cover more than the operand itself."""

    body: Expression
    nots_start: int = 0
    nots: int = 0
    signs_start: int | None = None
    negative: bool = False


def resolve(
    operands: list[Operand], operators: list[Operator], text: str, found: list[Diagnostic]
) -> Expression:
    """Split at the loosest operator, and resolve what lies between. Mistakes are added to `found`."""
    first = operands[0]
    level = min([operator.level for operator in operators]) if operators else Level.POWER
    if first.nots and level > Level.AND:
        inner = resolve([first._replace(nots=0), *operands[1:]], operators, text, found)
        return tree.Not(Span(first.nots_start, inner.span.end), first.nots % 2 == 1, inner)
    if not operators:
        return _signed(first, first.body)
    if level > Level.AND:
        operands = [first, *[_without_not(operand, text, found) for operand in operands[1:]]]
    if level is Level.POWER:
        tower = (first.body, *[_signed(operand, operand.body) for operand in operands[1:]])
        span = Span(first.body.span.start, tower[-1].span.end)
        return _signed(first, tree.Chain(span, level, tower, tuple(operators)))
    parts, joints, start = [], [], 0
    for index, operator in enumerate(operators):
        if operator.level is level:
            parts.append(resolve(operands[start : index + 1], operators[start:index], text, found))
            joints.append(operator)
            start = index + 1
    parts.append(resolve(operands[start:], operators[start:], text, found))
    chain = tree.Chain(Span(parts[0].span.start, parts[-1].span.end), level, tuple(parts), tuple(joints))
    if level is Level.COMPARISON and len(joints) > 1:
        found.append(_chained_comparison(chain, text))
    return chain


def resolve_bare(
    operands: list[Expression], operators: list[Operator], text: str, found: list[Diagnostic]
) -> Expression:
    """`resolve` for operands with no prefixes. Most such chains have one level, and need no splitting."""
    if not operators:
        return operands[0]
    level = operators[0].level
    for operator in operators[1:]:
        if operator.level is not level or level is Level.COMPARISON:
            return resolve(list(map(Operand, operands)), operators, text, found)
    span = Span(operands[0].span.start, operands[-1].span.end)
    return tree.Chain(span, level, tuple(operands), tuple(operators))


def _signed(operand: Operand, body: Expression) -> Expression:
    if operand.signs_start is None:
        return body
    return tree.Signed(Span(operand.signs_start, body.span.end), operand.negative, body)


def _without_not(operand: Operand, text: str, found: list[Diagnostic]) -> Operand:
    if not operand.nots:
        return operand
    span = Span(operand.nots_start, operand.body.span.end)
    found.append(report("syntax.not-as-operand", span, [wrapped(text, span, "(", ")")]))
    return operand._replace(nots=0)


def _chained_comparison(chain: tree.Chain, text: str) -> Diagnostic:
    middles = chain.operands[1:-1]
    fixes = []
    # Dice written twice would be rolled twice.
    if not any(map(tree.rolls, middles)):
        spelt = [(Span(m.span.end, m.span.end), f" and {text[slice(*m.span)]}") for m in middles]
        start, end = chain.span
        fixes = [edited(text, *spelt), edited(text, (Span(start, start), "("), *spelt, (Span(end, end), ")"))]
    return report("syntax.chained-comparison", chain.operators[1].span, fixes)
