"""A check as a system defines it: with inputs, spends and opposed targets."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from rollwright.checks.check import Check
from rollwright.checks.definition import CHECK_KEYS, Definition, read_definition, require_whole
from rollwright.checks.parts import Clause
from rollwright.diagnostics import Phrase, RollwrightError, refusal
from rollwright.documents.entries import Entry, Shown, nfc
from rollwright.documents.plain import as_json
from rollwright.formula import Formula
from rollwright.ir.numbers import Number
from rollwright.ir.values import MISSING, Embeddable, require_mapping
from rollwright.readers.registry import Readers
from rollwright.rolling.run import Run
from rollwright.systems.characters import attribute_named, known_items
from rollwright.systems.inputs import Input, read_input, spend_input, unknown_name
from rollwright.systems.names import Scope, named_items
from rollwright.systems.sheet import Sheet
from rollwright.systems.sheet_format import SheetFormat

_KEYS = (*CHECK_KEYS, "inputs", "reads", "spends", "opposed")
_OPPOSED_INPUT = "stat"


class Prepared(NamedTuple):
    """A check with everything that it needs to be rolled."""

    check: Check
    values: dict[str, Any]
    spent: Mapping[str, Number]


class SystemCheck(NamedTuple):
    """`opposed` holds the check with its other target, by attribute; `spends` the changes to bars, by input."""

    check: Check
    inputs: Mapping[str, Input]
    spends: Mapping[str, Mapping[str, Clause]]
    opposed: Mapping[str, Check]

    def prepare(self, sheet: Sheet, inputs: object, opponent: Sheet | None, using: object) -> Prepared:
        given = self._given(sheet, inputs, using)
        check, own = self.check, sheet._values
        if opponent is not None and isinstance(stat := given.get(_OPPOSED_INPUT), str):
            check = self.opposed.get(nfc(stat).removeprefix("@"), check)
        # A spend, or a formula among the values, may read any name; otherwise only the check's own are needed.
        whole = any(
            isinstance(value, Embeddable) for value in (*given.values(), *sheet._character.fields.values())
        )
        values = (
            own.copy()
            if whole or self._spends_any(given)
            else {name: own[name] for name in check.references if name in own}
        )
        if opponent is not None:
            values.update(_opposing(check, opponent))
        known, limits = sheet._system._format.known, check._settings.limits
        for name, described in self.inputs.items():
            try:
                if name in given:
                    described.bind(given[name], own, known, limits, values)
                else:
                    values.pop(name, None)
                    values.pop(f"{name}.mod" if described.is_attribute else name, None)
            except RollwrightError as error:
                raise error.within(check._settings.locale, path=f"inputs.{name}") from error.__cause__
        return Prepared(check, values, self._spent(values) if self.spends else {})

    def _given(self, sheet: Sheet, inputs: object, using: object) -> dict[str, Any]:
        given = {
            name: described.default
            for name, described in self.inputs.items()
            if described.default is not MISSING
        }
        if using is not None:
            gear = next(
                (gear for gear in sheet._character.gear if isinstance(using, str) and gear.id == nfc(using)),
                None,
            )
            if gear is None:
                raise unknown_name(using, [gear.id for gear in sheet._character.gear], "gear").amend(
                    path="using"
                )
            given.update(
                {
                    name: read
                    for name, read in gear.reads.items()
                    if name in self.inputs and self.inputs[name].is_attribute
                }
            )
        for name, value in _listed(inputs):
            if not isinstance(name, str) or nfc(name) not in self.inputs:
                raise unknown_name(name, self.inputs, "input").amend(path="inputs")
            given[nfc(name)] = value
        return given

    def _spends_any(self, given: Mapping[str, Any]) -> bool:
        return any(type(given[name]) is not int or given[name] for name in self.spends)

    def _spent(self, values: dict[str, Any]) -> dict[str, Number]:
        spent: dict[str, Number] = {}
        for name, changes in self.spends.items():
            if values[name] is None:
                raise refusal("bad-value.null", name=name)
            for bar, clause in changes.items() if values[name] else ():
                spent[bar] = spent.get(bar, 0) + clause.whole(Run().begin(values))
        return spent

    def named_input(self, error: RollwrightError) -> RollwrightError:
        """Say so when the missing reference is an input that the caller left out."""
        phrase = error.first.phrase
        name = str(dict(phrase.details).get("name", "")).removesuffix(".mod")
        if phrase.key == "unknown-reference.name" and name in self.inputs:
            error.amend(phrase=Phrase.of("unknown-reference.input", name=name))
        return error

    def to_dict(self) -> dict[str, Any]:
        data = self.check.to_dict()
        data.pop("labels", None)
        return {
            **data,
            "inputs": [described.to_dict() for described in self.inputs.values()],
            "spends": {
                name: {bar: c.formula.text for bar, c in changes.items()}
                for name, changes in self.spends.items()
            },
            "opposed": list(self.opposed),
            "outcomes": dict(self.check.outcomes),
            "tags": list(self.check._definition.tags),
        }


def require_affordable(spent: Mapping[str, Number], sheet: Sheet) -> None:
    for bar, change in spent.items():
        most = sheet[f"{bar}.max"]
        if change and not 0 <= sheet[bar] + change <= most:
            raise refusal("cannot-pay.bar", name=bar, value=sheet[bar], after=sheet[bar] + change, most=most)


def _listed(inputs: object) -> list[tuple[Any, Any]]:
    mapping = require_mapping(inputs, "inputs")
    try:
        return list(mapping.items())
    except Exception as error:  # a host's own mapping may do anything
        raise refusal("bad-value.mapping", name="inputs", reason=repr(error)) from error


def _opposing(check: Check, opponent: Sheet) -> dict[str, Any]:
    """The opponent's values that the check reads. A formula among them is computed on the opponent's sheet."""
    read = {name: opponent[name[4:]] for name in check.references if name.startswith("opp.")}
    return {
        name: value.evaluate(opponent) if isinstance(value, Formula) else value
        for name, value in read.items()
    }


def read_check(
    entry: Entry, sheet: SheetFormat, labels: Mapping[str, Shown], readers: Readers
) -> SystemCheck | None:
    inputs = {name: read_input(name, item, sheet) for name, item in named_items(entry["inputs"])}
    attribute_inputs = {name: None for name, described in inputs.items() if described.is_attribute}
    sheet.known.attribute_inputs.update(attribute_inputs)
    for name, item in known_items(entry["reads"], attribute_inputs, "input"):
        inputs[name] = inputs[name]._replace(default=attribute_named(item, sheet.known))
    spends = {f"spend_{name}": item for name, item in named_items(entry["spends"], under_prefix=True)}
    inputs.update({name: spend_input(name) for name in spends})
    declared = {
        name: found for described in inputs.values() for name, found in described.declared(sheet).items()
    }
    scope = Scope(declared, sheet.declared, entry.faults)
    costs = {name: _changes(item, scope, sheet) for name, item in spends.items()}
    definition = read_definition(entry, scope, readers, _KEYS)
    targets = dict(known_items(entry["opposed"], sheet.known.attributes, "attribute"))
    if targets and (
        _OPPOSED_INPUT not in attribute_inputs or (definition and "target" not in definition.reading.options)
    ):
        entry["opposed"].fault("system.opposed")
    opposing = Scope(declared, sheet.declared, entry.faults, opposed=True)
    clauses = {attribute: Clause.of(item, opposing) for attribute, item in targets.items()}
    if definition is None:
        return None
    definition = _labelled(definition, labels, [bar for changes in costs.values() for bar in changes])
    settings = entry.faults.settings
    opposed = {
        name: Check(_retargeted(definition, clause), settings) for name, clause in clauses.items() if clause
    }
    return SystemCheck(Check(definition, settings), inputs, costs, opposed)


def _changes(entry: Entry, scope: Scope, sheet: SheetFormat) -> dict[str, Clause]:
    changes = {}
    for bar, item in known_items(entry, sheet.known.bars, "bar"):
        if clause := Clause.of(item, scope):
            require_whole(item, clause)
            changes[bar] = clause
    return changes


def _labelled(definition: Definition, labels: Mapping[str, Shown], spent: list[str]) -> Definition:
    """With those of the system's labels that its results can show, so that a record carries them."""
    symbols = [symbol for face in definition.reading.declared.symbols or () for symbol in face]
    effects = [name for card in definition.cards for name, _ in card.effects]
    own = {
        name: labels[name]
        for name in (*definition.outcomes, *definition.tags, *symbols, *effects, *spent)
        if name in labels
    }
    own.update(definition.labels)
    return definition._replace(labels=own, data={**definition.data, "labels": as_json(own)})


def _retargeted(definition: Definition, target: Clause) -> Definition:
    reading = definition.reading
    replaced = reading.options.get("target")
    clauses = (*(clause for clause in reading.clauses if clause is not replaced), target)
    data = {**definition.data, "read": {**definition.data["read"], "target": target.formula.text}}
    return definition._replace(
        data=data, reading=reading._replace(options={**reading.options, "target": target}, clauses=clauses)
    )
