"""Putting a sheet's rules in an order in which each comes after what it reads."""

from __future__ import annotations

from collections.abc import Mapping

from rollwright.diagnostics import report
from rollwright.systems.rules import Rule

_MOST_CYCLES = 50  # each is spelt out in full, and a tangle may hold millions


def in_order(rules: Mapping[str, Rule]) -> list[Rule]:
    """Reports each cycle with its whole path. A loop rather than recursion: a chain may be thousands long."""
    ordered: dict[str, Rule] = {}
    cycles = 0
    for first in rules.values():
        trail = {} if first.name in ordered else {first.name: iter(first.needs)}
        while trail:
            name = next(reversed(trail))
            needed = next((other for other in trail[name] if other in rules and other not in ordered), None)
            if needed is None:
                ordered[name] = rules[name]
                trail.popitem()
            elif needed not in trail:
                trail[needed] = iter(rules[needed].needs)
            elif (cycles := cycles + 1) <= _MOST_CYCLES:
                names = list(trail)
                _report([*names[names.index(needed) :], needed], rules[needed])
    return list(ordered.values())


def _report(loop: list[str], rule: Rule) -> None:
    entry = next((formula.entry for formula in rule.formulas if loop[1] in formula.needs), rule.entry)
    entry.faults.add([report("cycle.values", loop=" → ".join(f"@{name}" for name in loop))], entry.path)
