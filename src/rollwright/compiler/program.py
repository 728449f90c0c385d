"""The compiler's pipeline: text, syntax tree, IR."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from attrs import evolve

from rollwright.compiler import profile
from rollwright.compiler.dice_bounds import draws_of
from rollwright.compiler.fixes import FixTester
from rollwright.compiler.lowering import Lowering
from rollwright.compiler.settings import Settings
from rollwright.diagnostics import Diagnostic, RollwrightError, Span, report, warn
from rollwright.ir.bounds import INFINITY
from rollwright.ir.limits import Limits
from rollwright.ir.nodes import Node
from rollwright.ir.schema import Schema
from rollwright.syntax.parser import parse_formula
from rollwright.syntax.tree import Expression


class Program(NamedTuple):
    """A formula that compiled. Spans index `source`, which for a part of a roll line is the whole line."""

    source: str
    tree: Expression
    root: Node
    references: tuple[str, ...]
    groups: tuple[str, ...]
    schema: Schema | None
    settings: Settings
    size: int
    critical_rules: tuple[str, ...]


def compile_text(
    text: object,
    settings: Settings,
    schema: Schema | None = None,
    dice: bool = True,
    critical_rules: tuple[str, ...] = (),
) -> tuple[Program | None, list[Diagnostic]]:
    """The program, unless there is an error, and every diagnostic."""
    if refused := unreadable(text, settings.limits):
        return None, finished([refused], text if isinstance(text, str) else None, settings)
    assert isinstance(text, str)

    def analyse(text: str) -> tuple[Program | None, list[Diagnostic]]:
        if refused := unreadable(text, settings.limits):
            return None, [refused]
        try:
            tree, diagnostics = parse_formula(text, settings.limits)
            if tree is None:
                return None, diagnostics
            options = {"no_dice": None if dice else "field", "critical_rules": critical_rules}
            program, more = compile_tree(tree, text, settings, schema, **options)
        except RecursionError:
            return None, [report("limit.stack")]
        return program, merged(diagnostics, more)

    program, diagnostics = analyse(text)
    if not diagnostics:
        return program, diagnostics
    diagnostics = finished(diagnostics, text, settings, lambda fix: analyse(fix)[1])
    return None if has_errors(diagnostics) else program, diagnostics


def compile_tree(
    tree: Expression, source: str, settings: Settings, schema: Schema | None, **options: Any
) -> tuple[Program | None, list[Diagnostic]]:
    """`options` are those of `Lowering`."""
    if settings.profile == "basic" and (outside := profile.outside_basic(tree, source)):
        return None, outside
    lowering = Lowering(tree, source, settings, schema, **options)
    root = lowering.lower(tree)
    diagnostics = lowering.found.diagnostics + profile.past_size_limits(tree, settings.limits)
    if not _is_few_plain_dice(lowering):

        def with_horizon(horizon: int) -> tuple[Node, list[Diagnostic]]:
            again = Lowering(tree, source, settings, schema, **options, horizon=horizon)
            return again.lower(tree), again.found.diagnostics

        diagnostics = _with_dice_hazards(root, diagnostics, lowering, with_horizon)
    if settings.functions:
        # Only what is called is kept, so that the formula pickles whenever those functions do.
        settings = settings._replace(
            functions={name: settings.functions[name] for name in lowering.functions}
        )
    references = tuple(lowering.references)
    rules = options.get("critical_rules", ())
    return Program(
        source, tree, root, references, tuple(lowering.groups), schema, settings, lowering.size, rules
    ), diagnostics


def _is_few_plain_dice(lowering: Lowering) -> bool:
    """The usual case, which needs no closer look at its draws."""
    draws = 0
    for term in lowering.terms:
        if term.throw is None or (term.modifiers and term.throw.changes_dice):
            return False
        draws += term.throw.count
    return draws <= lowering.settings.limits.draws


def _with_dice_hazards(
    root: Node,
    diagnostics: list[Diagnostic],
    lowering: Lowering,
    with_horizon: Callable[[int], tuple[Node, list[Diagnostic]]],
) -> list[Diagnostic]:
    limit = lowering.settings.limits.draws
    draws = draws_of(root)
    open_ended = any(
        m.stage == "explode" and m.amount is None for term in lowering.terms for m in term.modifiers
    )
    if open_ended:
        # Such a die has no top, yet it may grow too large well inside the budget: `d6! ^ 20`.
        hazards = [d for d in with_horizon(limit)[1] if d.code == "may-fail"]
        diagnostics = [d for d in diagnostics if d.code != "may-fail"] + hazards
        if draws.high == INFINITY:
            draws = draws_of(with_horizon(1)[0])
    if draws.low > limit:
        return [*diagnostics, report("limit.draws", root.span, limit=limit)]
    if limit < draws.high < INFINITY:
        return [*diagnostics, warn("may-fail.draws", root.span, limit=limit)]
    return diagnostics


def unreadable(text: object, limits: Limits) -> Diagnostic | None:
    if not isinstance(text, str):
        return report("syntax.not-text")
    if len(text) > limits.characters:
        return report("limit.characters", Span(limits.characters, len(text)), limit=limits.characters)
    return None


def merged(from_parser: list[Diagnostic], from_compiler: list[Diagnostic]) -> list[Diagnostic]:
    """What is outside the profile needs no other remark."""
    if from_compiler and from_compiler[0].code == "not-in-profile":
        return from_compiler
    return from_parser + from_compiler


def has_errors(diagnostics: list[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def finished(
    diagnostics: list[Diagnostic],
    text: str | None,
    settings: Settings,
    diagnose: Callable[[str], list[Diagnostic]] | None = None,
) -> list[Diagnostic]:
    """Ready to show: errors first, in the order of the text, in the engine's language, with fixes that work."""
    distinct = {
        (d.phrase.key, d.start if d.code != "may-fail" else (d.start, d.phrase.key)): d
        for d in reversed(diagnostics)
    }
    ordered = sorted(
        reversed(distinct.values()), key=lambda d: (d.severity != "error", d.code != "syntax", d.start)
    )
    if diagnose:
        ordered = FixTester(diagnose).verified(ordered)
    return [evolve(d, text=text, locale=settings.locale) for d in ordered]


def require(compiled: tuple[Program | None, list[Diagnostic]]) -> tuple[Program, tuple[Diagnostic, ...]]:
    """The program and its warnings, or the refusal."""
    program, diagnostics = compiled
    if program is None:
        raise RollwrightError(diagnostics)
    return program, tuple(diagnostics)
