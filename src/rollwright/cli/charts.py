"""Odds as bar charts and tables."""

from __future__ import annotations

import math
import shutil
import sys
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

import click

from rollwright.cli.chances import CONFIDENCE, Outcomes, Totals, margin_of_error
from rollwright.cli.options import Given
from rollwright.cli.terminal import bold, print_table
from rollwright.diagnostics import printable

_MOST_ROWS = 42
_TAIL = 1e-4  # on a chart with too many totals, each end with less than this chance shares one row
_EIGHTHS = " ▏▎▍▌▋▊▉█"
_COLOURS = ("cyan", "magenta", "yellow", "green")
_BY_SUCCESS = {True: "green", False: "red", None: "cyan"}


def _percent(chance: float | Fraction) -> str:
    """What can happen never reads as 0%, nor what can fail as 100%."""
    if 0 < chance < 0.00005:
        return "<0.01%"
    return ">99.99%" if 0.99995 <= chance < 1 else f"{float(chance):.2%}"


def _bar(share: float | Fraction, width: int, colour: str) -> str:
    whole, rest = divmod(round(share * width * 8), 8)
    has_blocks = (sys.stdout.encoding or "").lower().startswith("utf")
    bar = (_EIGHTHS[8] * whole + _EIGHTHS[rest]).rstrip() if has_blocks else "#" * whole
    return bar and click.style(bar, fg=colour)


def _bar_width(bars: int) -> int:
    return max(6, min(40, (shutil.get_terminal_size().columns - 12) // bars - 22))


def _number(total: float) -> str:
    return str(total) if isinstance(total, int) else f"{total:.6g}"


def _stretches(found: Sequence[Totals]) -> list[Sequence[float]]:
    """The totals that each row covers."""
    everything = sorted({total for one in found for total in one.floats["totals"]})
    if len(everything) <= _MOST_ROWS:
        return [[total] for total in everything]
    likely = [
        total
        for one in found
        for total, below, above in zip(
            one.floats["totals"], accumulate(one.floats["chances"]), one.floats["at_least"], strict=True
        )
        if min(below, above) > _TAIL
    ]
    first, stop = bisect_left(everything, min(likely)), bisect_left(everything, max(likely)) + 1
    step = math.ceil((stop - first) / (_MOST_ROWS - 2))
    middle = [everything[at : min(at + step, stop)] for at in range(first, stop, step)]
    return [stretch for stretch in (everything[:first], *middle, everything[stop:]) if stretch]


def totals(given: Given, found: Sequence[Totals]) -> None:
    stretches, width = _stretches(found), _bar_width(len(found))
    rows = [[bold(given.say("total"))]]
    rows += [[_number(s[0]) + f"..{_number(s[-1])}" * (len(s) > 1)] for s in stretches]
    if any(one.truncated for one in found):
        rows[-1][0] += "+"
    columns = [_column(one, stretches) for one in found]
    tallest = max(chance for column in columns for chance, _ in column)
    for place, (one, column) in enumerate(zip(found, columns, strict=True)):
        letter = f"{_letter(place)}: " * (len(found) > 1)
        click.echo(f"{letter}{bold(one.formula.text)}  {_summary(given, one)}")
        rows[0] += [bold(letter + given.say("chance")), bold(given.say("at-least")), ""]
        for row, (chance, at_least) in zip(rows[1:], column, strict=True):
            bar = _bar(chance / tallest, width, _COLOURS[place % len(_COLOURS)])
            row += [_percent(chance) if chance else "", _percent(at_least) if at_least else "", bar]
    print_table(rows, ">" + ">><" * len(found))
    _footnotes(given, found)


def _column(one: Totals, stretches: Sequence[Sequence[float]]) -> list[tuple[float, float]]:
    """Each row's chance and at-least chance. What explosions cut off is put back in proportion."""
    chances, at_least = one.floats["chances"], [*one.floats["at_least"], 0]
    edges = [*(bisect_left(one.floats["totals"], stretch[0]) for stretch in stretches), len(chances)]
    return [(sum(chances[first:stop]), at_least[first] / at_least[0]) for first, stop in pairwise(edges)]


def _letter(place: int) -> str:
    return chr(ord("A") + place) if place < 26 else str(place + 1)


def _summary(given: Given, one: Totals) -> str:
    return f"{given.say('mean')} {_mean(one)}, {given.say('stddev')} {one.floats['stddev']:.2f}"


def _mean(one: Totals) -> str:
    margin = f" ±{CONFIDENCE * one.floats['stddev'] / math.sqrt(one.rolls):.2g}" if one.rolls else ""
    return f"{one.floats['mean']:.2f}{margin}"


def vary_totals(given: Given, found: Sequence[Totals]) -> None:
    """A comparison is shown as the chance that it holds, and any other formula by its mean."""
    values = list(dict.fromkeys(value for one in found for value in one.varied.values()))
    rows = [[bold(*found[0].varied)], *([printable(str(value))] for value in values)]
    for formula in dict.fromkeys(one.formula for one in found):
        by_value = {next(iter(one.varied.values())): one for one in found if one.formula == formula}
        is_truth = formula.ir.type == "truth"
        rows[0].append(bold(formula.text if is_truth else f"{given.say('mean')}: {formula.text}"))
        for row, value in zip(rows[1:], values, strict=True):
            row.append(_percent(by_value[value].floats["mean"]) if is_truth else _mean(by_value[value]))
    print_table(rows, ">" * len(rows[0]))
    _footnotes(given, found)


def _name(given: Given, kind: str, name: str) -> str:
    assert given.system is not None
    label = printable(given.system.label(name))
    return label if kind == "outcome" else f"+{label}" if kind == "tag" else given.say("any-success")


def _decided_rows(given: Given, one: Outcomes) -> list[tuple[str, str, Fraction]]:
    """The chance of success is left out where the result waits for a difficulty or has no success to give."""
    assert given.system is not None
    known = given.system.checks[one.check].outcomes
    decided = one.shares.success or all(known.get(outcome) is not None for outcome in one.shares)
    return [row for row in one.rows() if decided or row[0] != "success"]


def outcomes(given: Given, found: Sequence[Outcomes]) -> None:
    assert given.system is not None
    [one], known = found, given.system.checks[found[0].check].outcomes
    click.echo(bold(f"{given.system.name}: {given.system.label(one.check)}"))
    rows = []
    for kind, name, chance in _decided_rows(given, one):
        colour = _BY_SUCCESS[known.get(name) if kind == "outcome" else kind == "success" or None]
        text = _name(given, kind, name)
        rows.append(
            [bold(text) if kind == "success" else text, _percent(chance), _bar(chance, _bar_width(1), colour)]
        )
    print_table(rows, "<><")
    _footnotes(given, found)


def vary_outcomes(given: Given, found: Sequence[Outcomes]) -> None:
    assert given.system is not None
    chances = [{(kind, name): chance for kind, name, chance in _decided_rows(given, one)} for one in found]
    ladder = {name: place for place, name in enumerate(given.system.checks[found[0].check].outcomes)}
    columns = sorted(
        {column for row in chances for column in row}, key=lambda c: (c[0], ladder.get(c[1], 0), c[1])
    )
    click.echo(bold(f"{given.system.name}: {given.system.label(found[0].check)}"))
    rows = [[bold(*found[0].varied), *(bold(_name(given, *column)) for column in columns)]]
    for one, row in zip(found, chances, strict=True):
        rows.append(
            [printable(str(*one.varied.values())), *(_percent(row.get(column, 0)) for column in columns)]
        )
    print_table(rows, ">" * len(rows[0]))
    _footnotes(given, found)


def _footnotes(given: Given, found: Sequence[Totals | Outcomes]) -> None:
    if rolls := found[0].rolls:
        click.echo(given.say("estimate", rolls=rolls, margin=f"{100 * margin_of_error(rolls):.2g}"))
    elif truncated := max(one.truncated for one in found):
        click.echo(given.say("truncated", chance=f"{float(truncated):.1e}"))
