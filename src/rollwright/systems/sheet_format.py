"""Reading the parts of a system file that make a sheet, into its rules."""

from __future__ import annotations

from collections.abc import Mapping

from rollwright.checks.definition import require_whole
from rollwright.checks.parts import Clause
from rollwright.diagnostics import RollwrightError, report
from rollwright.documents.entries import Entry
from rollwright.ir import bounds as arithmetic
from rollwright.ir.bounds import TRUTH, Bounds, exactly
from rollwright.ir.numbers import Number
from rollwright.ir.schema import ANYTHING, TYPES, Declaration, read_declaration
from rollwright.systems import rules
from rollwright.systems.characters import known_items
from rollwright.systems.model import Enemy, Vocabulary
from rollwright.systems.names import Scope, is_good_name, named_items, trusted
from rollwright.systems.ordering import in_order
from rollwright.systems.rules import FROM_ONE, FROM_ZERO, Rule, Written

SHEET_KEYS = (
    *("attributes", "fields", "values", "bars", "conditions", "classes"),
    *("class_defaults", "mastery_level", "abilities", "enemies"),
)


class SheetFormat:
    """`declared` lists the sheet's names as the file does, and `ordered` their rules as they are computed."""

    def __init__(self, root: Entry) -> None:
        self.known = Vocabulary()
        self._rules: dict[str, Rule] = {}
        self._characters = 0
        self._read_names(root)
        self._read_enemies(root["enemies"])
        steps = self._read_conditions(root["conditions"])
        conditions, self._rules = self._rules, {}
        self._read_attributes(root["attributes"], steps)
        self._read_fields_and_values(root)
        self._read_bars(root["bars"])
        self._read_classes(root)
        self._rules.update(conditions)
        for name, entry in named_items(root["abilities"], under_prefix=True):
            self._add(
                rules.Ability(f"ability.{name}", entry, _written(entry.table(["requires"])["requires"]))
            )
        self.ordered = in_order(self._rules)
        self.declared = dict.fromkeys(self._rules, ANYTHING)
        for rule in self.ordered:
            self.declared[rule.name] = rule.declare(self.declared)
        self.modifier_bounds()  # so that `mod` is checked even with no attributes

    def modifier_bounds(self) -> list[Bounds]:
        """What an attribute's `mod` may be, unless it is just the attribute."""
        return [formula.compile(self.declared) for formula in self._modifier]

    def _add(self, rule: Rule) -> None:
        if rule.name in self._rules:
            rule.entry.fault("system.defined-twice", name=rule.name, path=self._rules[rule.name].entry.path)
        self._rules.setdefault(rule.name, rule)
        # A formula that serves many attributes or classes is computed for each, and is counted for each.
        self._characters += sum(4 + len(str(formula.entry.value)) for formula in rule.formulas)
        if self._characters > (most := rule.entry.faults.settings.limits.system_characters):
            raise RollwrightError([report("limit.text", limit=most)])

    def _read_names(self, root: Entry) -> None:
        entry = root["attributes"].table(("names", "default", "mod", "ladder"), required=["names"])
        for item in entry["names"].listed():
            name = item.text(None)
            if name in self.known.attributes:
                item.fault("shape.twice", name=name)
            elif name is not None and is_good_name(item, name):
                self.known.attributes[name] = None
        ladder = [rung for item in entry["ladder"].listed() if (rung := item.whole(None, least=1))]
        if entry["ladder"].value == [] or ladder != sorted(set(ladder)):
            entry["ladder"].fault("system.ladder")
        self.known.ladder = tuple(sorted(ladder))
        for name, bar in named_items(root["bars"]):
            most = bar["max"].value
            self.known.bars[name] = most if type(most) is int else None

    def _read_enemies(self, entry: Entry) -> None:
        scope = Scope({"level": trusted(FROM_ZERO)}, {}, entry.faults)

        def clauses(table: Entry, names: Mapping[str, object], kind: str) -> dict[str, Clause]:
            compiled = {name: Clause.of(item, scope) for name, item in known_items(table, names, kind)}
            return {name: clause for name, clause in compiled.items() if clause}

        for name, enemy in entry.items():
            attributes = clauses(
                enemy.table(("attributes", "bars"))["attributes"], self.known.attributes, "attribute"
            )
            for attribute, clause in attributes.items():
                require_whole(enemy["attributes"][attribute], clause)
            self.known.enemies[name] = Enemy(attributes, clauses(enemy["bars"], self.known.bars, "bar"))

    def _read_conditions(self, entry: Entry) -> dict[str, dict[str, Written]]:
        """Gives the steps, by attribute and then by condition."""
        sums: dict[str, dict[str, Written]] = {"mod": {}, "edge": {}}
        steps: dict[str, dict[str, Written]] = {}
        for name, condition in named_items(entry, under_prefix=True):
            if name in sums:
                condition.fault("system.taken", name=name)
            self.known.conditions[name] = None
            self._add(rules.Stacks(f"cond.{name}", condition.table((*sums, "steps"))))
            for key, formulas in sums.items():
                if condition[key]:
                    formulas[name] = Written(condition[key], {"stacks": FROM_ONE})
            for attribute, item in known_items(condition["steps"], self.known.attributes, "attribute"):
                if not self.known.ladder:
                    item.fault("system.steps")
                steps.setdefault(attribute, {})[name] = Written(item, {"stacks": FROM_ONE}, whole=True)
        for key, formulas in sums.items():
            self._rules.pop(f"cond.{key}", None)
            self._add(rules.ConditionSum(f"cond.{key}", entry, formulas))
        return steps

    def _read_attributes(self, entry: Entry, steps: Mapping[str, Mapping[str, Written]]) -> None:
        default, ladder = entry["default"].whole(0), self.known.ladder
        modifier = self._modifier = _written(entry["mod"], {"value": rules.attribute_bounds(ladder)})
        for name in self.known.attributes:
            self._add(rules.Attribute(name, entry["names"], default, ladder, steps.get(name, {})))
            self._add(rules.Modifier(name, entry["names"], modifier))

    def _read_fields_and_values(self, root: Entry) -> None:
        for name, entry in named_items(root["fields"]):
            entry.table(("type", "min", "max", "default"))
            declaration = self.known.fields[name] = declaration_in(entry, name, entry["default"].number(None))
            self._add(rules.Field(name, entry, declaration))
        for name, entry in named_items(root["values"]):
            self._add(rules.Derived(name, entry, [Written(entry)]))

    def _read_bars(self, entry: Entry) -> None:
        of_enemies: dict[str, list[Bounds]] = {}
        for enemy in self.known.enemies.values():
            for name, clause in enemy.bars.items():
                of_enemies.setdefault(name, []).append(clause.formula.ir.bounds)
        for name, bar in named_items(entry):
            bar.table(("max", "start"), required=["max"])
            self._add(rules.Bar(name, bar, _written(bar["start"]), [f"{name}.max"]))
            self._add(rules.BarMaximum(name, bar, Written(bar["max"]), of_enemies.get(name, [])))

    def _read_classes(self, root: Entry) -> None:
        classes = dict(named_items(root["classes"], under_prefix=True))
        self.known.classes = dict.fromkeys(classes)
        if classes or "level" not in self._rules:
            self._add(rules.Level("level", root["classes"]))
        own: dict[str, dict[str, Number]] = {}
        values: dict[str, dict[str, Written]] = {}
        for name, entry in classes.items():
            self._add(rules.Level(f"classlevel.{name}", entry.table(("own", "values"))))
            own[name] = {
                f"own.{key}": item.number(0) for key, item in named_items(entry["own"], under_prefix=True)
            }
            for key, item in named_items(entry["values"], under_prefix=True):
                values.setdefault(key, {})[name] = Written(item, _class_scope([own[name]]))
        any_class = _class_scope(list(own.values()))
        for key, item in named_items(root["class_defaults"], under_prefix=True):
            default, by_class = Written(item, any_class), values.setdefault(key, {})
            for name in [name for name in classes if name not in by_class]:
                by_class[name] = default
                _require_own(classes[name], own[name], default)
            # The default is checked even where every class has its own formula.
            self._add(rules.ClassSum(f"class.{key}", item, {**values.pop(key), "": default}, own))
        for key, by_class in values.items():
            self._add(rules.ClassSum(f"class.{key}", next(iter(by_class.values())).entry, by_class, own))
        if root["mastery_level"]:
            self._add(rules.Mastered("mastered", root["mastery_level"], [Written(root["mastery_level"])]))


def _written(entry: Entry, local: Mapping[str, Bounds] | None = None) -> list[Written]:
    return [Written(entry, local)] if entry else []


def _class_scope(own_numbers: list[dict[str, Number]]) -> dict[str, Bounds]:
    scope = {"classlevel": FROM_ONE, "classfirst": TRUTH}
    for numbers in own_numbers:
        for name, number in numbers.items():
            scope[name] = arithmetic.union([exactly(number), scope.get(name, exactly(number))])
    return scope


def _require_own(entry: Entry, own: Mapping[str, Number], default: Written) -> None:
    for name in dict.fromkeys(default.references):
        if name.startswith("own.") and name in default.local and name not in own:
            lacking = report("unknown-reference.own", name=name, path=default.entry.path)
            entry.faults.add([lacking], entry["own"].path)


def declaration_in(entry: Entry, name: str, default: Number | None, kind: str | None = None) -> Declaration:
    """A field's or input's `type`, `min` and `max`, read strictly."""
    kind = kind or entry["type"].one_of(TYPES, "type") or "int"
    written = {
        "type": kind,
        "min": entry["min"].number(None),
        "max": entry["max"].number(None),
        "default": default,
    }
    try:
        return read_declaration(name, written)
    except RollwrightError as error:
        entry.faults.add([report("bad-system.because", reason=error.first.phrase)], entry.path)
        return ANYTHING
