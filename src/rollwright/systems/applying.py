"""Applying a check's effects to a character."""

from __future__ import annotations

from typing import Any

from rollwright.diagnostics import refusal
from rollwright.documents.entries import nfc
from rollwright.documents.plain import plain_copy
from rollwright.ir.numbers import Number, simplest, to_json
from rollwright.ir.references import admit
from rollwright.ir.schema import Declaration
from rollwright.ir.values import Embeddable, require_mapping
from rollwright.systems.rules import attribute_bounds, held_to, held_to_bar
from rollwright.systems.sheet import Sheet


def applied(before: Sheet, effects: object) -> dict[str, Any]:
    """Fields change first, since a bar's maximum may rest on one."""
    system = before.system
    known, character = system._format.known, before.character
    changes = _changes(before, effects)
    for name in filter(known.fields.__contains__, changes):
        if isinstance(before[name], Embeddable):
            raise refusal("bad-value.formula", name=name)
        value = simplest(held_to(before[name] + changes[name], known.fields[name].bounds))
        _store(character, "fields", name, to_json(value))
    bars = {
        name: before[name] + changes.get(name, 0)
        for name in known.bars
        if name in changes or name in before._character.bars
    }
    after = before if known.fields.keys().isdisjoint(changes) else system.sheet(character)
    # One bar's maximum may rest on another bar, so they settle in the order in which the sheet computes them.
    stale = False
    for rule in system._format.ordered:
        if rule.name in bars:
            after = system.sheet(character) if stale and known.bars[rule.name] is None else after
            value = held_to_bar(bars[rule.name], after[f"{rule.name}.max"])
            stale = stale or value != before[rule.name]
            _store(character, "bars", rule.name, value)
    system.sheet(character)  # what is returned must open
    return character


def _changes(sheet: Sheet, effects: object) -> dict[str, Number]:
    known, limits = sheet.system._format.known, sheet.system._settings.limits
    changes: dict[str, Any] = {}
    for written, amount in plain_copy(
        require_mapping(effects, "effects"), "bad-value", limits.character_items
    ).items():
        name = nfc(written)
        if name in known.bars or name in known.fields:
            kind = "int" if name in known.bars or known.fields[name].type == "int" else "number"
            changes[name] = admit(name, amount, Declaration(kind, attribute_bounds(())), limits)
    return changes


def _store(character: dict[str, Any], table: str, name: str, value: object) -> None:
    stored = character.setdefault(table, {})
    stored[next((key for key in stored if nfc(key) == name), name)] = value
