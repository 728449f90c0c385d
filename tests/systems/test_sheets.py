"""Computing, explaining and changing characters."""

import copy
import json
import pickle
from fractions import Fraction

import pytest
from conformance import SAMPLER

import rollwright as rw

sampler = rw.load_system(SAMPLER)


def system(**parts):
    return rw.load_system({"format": 1, "id": "game", **parts})


def classes(**levels):
    return {"classes": [{"id": name, "level": level} for name, level in levels.items()]}


def insight(base, *bonuses, **conditions):
    gear = [{"id": "ring", "bonus": {"insight": bonus}} for bonus in bonuses]
    return {"attributes": {"insight": base}, "gear": gear, "conditions": conditions}


@pytest.mark.parametrize(
    ("character", "expected"),
    [
        ({}, {"might": 8, "might.mod": -1, "level": 0, "hp": 0, "hope": 2, "hunger": 0, "class.caster": 0}),
        (insight(7), {"insight": 6, "insight.mod": -2}),
        (insight(7, 1), {"insight": 8}),
        (insight(8, 1, 1), {"insight": 10}),
        (insight(-4), {"insight": 6}),
        (insight(8, 40, dazed=1), {"insight": 10, "spell_dc": 10}),
        (insight(6, dazed=1), {"insight": 6}),
        (insight(12, dazed=3), {"insight": 10, "cond.dazed": 3}),
        (insight(12, dazed=0, poisoned=0), {"insight": 12, "cond.edge": 0}),
        ({"conditions": {"poisoned": 2, "blessed": 3}}, {"cond.edge": -1, "cond.mod": 3}),
        (classes(cleric=1), {"class.hp": 5, "hp.max": 13, "class.kit": 2}),
        (classes(wizard=9, sentinel=9), {"level": 18, "mastered": 0, "ability.bulwark": 0, "prof": 6}),
        (classes(wizard=10, fighter=11), {"mastered": 2, "ability.heroic": 1, "ability.bulwark": 0}),
        ({"classes": [{"id": "fighter"}]}, {"classlevel.fighter": 1}),
        ({**classes(wizard=1), "bars": {"hp": 0}}, {"hp": 0, "hp.max": 6}),
        ({**classes(wizard=1), "bars": {"hp": 50}}, {"hp": 6}),
    ],
)
def test_values(character, expected):
    sheet = sampler.sheet(character)
    assert {name: sheet[name] for name in expected} == expected


def test_steps_are_summed_before_they_meet_the_ladders_end():
    game = system(
        attributes={"names": ["a"], "default": 6, "ladder": [6, 8, 10]},
        conditions={"weak": {"steps": {"a": -2}}, "strong": {"steps": {"a": "@stacks"}}},
    )
    assert [game.sheet({"conditions": {"weak": 1, "strong": n}})["a"] for n in (1, 2, 3, 9)] == [6, 6, 8, 10]


def test_with_no_ladder_or_mod_an_attribute_is_its_sum():
    sheet = system(attributes={"names": ["a"]}).sheet({"gear": [{"bonus": {"a": -3}}]})
    assert (sheet["a"], sheet["a.mod"]) == (-3, -3)


def test_a_class_value_replaces_the_default():
    game = system(class_defaults={"hp": "2 * @classlevel"}, classes={"a": {}, "b": {"values": {"hp": 100}}})
    assert game.sheet(classes(a=3, b=3))["class.hp"] == 106


def test_fields_are_declared_as_in_a_schema():
    assert system(fields=["load"]).sheet({"fields": {"load": 2.5}})["load"] == Fraction(5, 2)
    sheet = system(fields={"any": None, "rank": {"min": 2}}).sheet()
    assert (sheet["any"], sheet["rank"]) == (0, 2)


def test_names_compare_in_nfc():
    composed, decomposed = "força", "forc\u0327a"
    game = system(fields={decomposed: {}}, values={"x": f"@{composed}"})
    character = game.apply({"fields": {decomposed: 3}}, {composed: 1})
    assert character == {"fields": {decomposed: 4}}
    assert game.sheet(character)["x"] == game.sheet(character)[decomposed] == 4


def test_a_formula_in_a_field_may_read_any_value():
    game = system(fields={"own": {"type": "formula"}}, values={"first": "@own + 1", "last": 3})
    assert game.sheet({"fields": {"own": rw.compile("2 * @last")}})["first"] == 7
    for held, code in [
        (rw.compile("@first"), "cycle"),
        (rw.compile("d6"), "dice-not-allowed"),
        ("d6", "bad-value"),
    ]:
        with pytest.raises(rw.RollwrightError) as raised:
            game.sheet({"fields": {"own": held}})
        assert raised.value.code == code


@pytest.mark.parametrize(("level", "might", "hp"), [(0, 10, 10), (4, 10, 42), (5, 12, 50)])
def test_enemies(level, might, hp):
    sheet = sampler.enemy("brute", level)
    assert (sheet["level"], sheet["might"], sheet["insight"], sheet["hp"]) == (level, might, 8, hp)
    hurt = json.loads(json.dumps(sampler.apply(sheet, {"hp": -7})))
    assert sampler.sheet(hurt) == {**sheet, "hp": hp - 7}


@pytest.mark.parametrize(
    "arguments", [("dragon", 1), ("brute", -1), ("brute", "5"), ("brute", 1.5), (None, 1)]
)
def test_a_bad_enemy_is_refused(arguments):
    with pytest.raises(rw.RollwrightError) as raised:
        sampler.enemy(*arguments)
    assert raised.value.code == "bad-value"


@pytest.mark.parametrize(
    ("character", "path"),
    [
        ([], None),
        ("might", None),
        ({"atributes": {}}, "atributes"),
        ({"attributes": {"luck": 1}}, "attributes.luck"),
        *(({"attributes": {"might": bad}}, "attributes.might") for bad in ("8", 8.5, True, None)),
        *(({"fields": {"hunger": bad}}, "fields.hunger") for bad in (-1, 6, 0.5, "1", None)),
        *(({"bars": {"stress": bad}}, "bars.stress") for bad in (-1, 10, 0.5)),
        ({"bars": {"mana": 1}}, "bars.mana"),
        ({"conditions": {"dazed": -1}}, "conditions.dazed"),
        ({"conditions": ["dazed"]}, "conditions"),
        (classes(bard=1), "classes[0].id"),
        (classes(wizard=0), "classes[0].level"),
        ({"classes": [{"id": "wizard"}, {"id": "wizard"}]}, "classes[1].id"),
        ({"gear": [{"bonus": {"hp": 1}}]}, "gear[0].bonus.hp"),
        ({"gear": [{"reads": {"difficulty": "might"}}]}, "gear[0].reads.difficulty"),
        ({"gear": [{"reads": {"second": "luck"}}]}, "gear[0].reads.second"),
    ],
)
def test_a_bad_character_is_refused_at_its_key(character, path):
    with pytest.raises(rw.RollwrightError) as raised:
        sampler.sheet(character)
    assert [(found.code, found.path) for found in raised.value.diagnostics] == [("bad-value", path)]


@pytest.mark.parametrize("most", [5, "5", "2 + 3"])
def test_a_bar_above_a_fixed_maximum_is_refused(most):
    with pytest.raises(rw.RollwrightError, match="maximum is 5"):
        system(bars={"hp": {"max": most}}).sheet({"bars": {"hp": 6}})


@pytest.mark.parametrize("character", [{"gear": [{}] * 10_000}, {"attributes": {"might": 10**16}}])
def test_limits_on_characters(character):
    with pytest.raises(rw.RollwrightError) as raised:
        sampler.sheet(character)
    assert raised.value.code == "limit"


def test_a_value_that_fails_is_named():
    with pytest.raises(rw.RollwrightError) as raised:
        system(values={"share": "10 / @level"}).sheet()
    assert (raised.value.code, raised.value.first.path) == ("division-by-zero", "values.share")


def test_a_sheet_is_a_fixed_mapping_that_formulas_can_read():
    character = classes(wizard=5)
    sheet = sampler.sheet(character)
    character["classes"].clear()
    sheet.character["classes"].clear()
    assert sheet.character == classes(wizard=5)
    assert rw.roll("d20 + @prof + @insight.mod", sheet, faces=[10]).total == 12
    assert "luck" not in sheet and sheet.get(3) is None
    with pytest.raises(TypeError):
        sheet["prof"] = 9
    with pytest.raises(rw.RollwrightError, match="another system"):
        rw.load_system("duality").sheet(sheet)


def test_explain_goes_down_to_gear_classes_and_conditions():
    sheet = sampler.sheet({**insight(10, 3, dazed=1), **classes(cleric=3, wizard=2)})
    assert sheet.explain("@spell_dc").splitlines() == [
        "spell_dc = 11  ← 8 + @prof + @insight.mod",
        "  prof = 3  ← 2 + floor(max(@level - 1, 0) / 4)",
        "    level = 5",
        "      class cleric: 3",
        "      class wizard: 2",
        "  insight.mod = 0  ← floor((@value - 10) / 2)  (@value = 10)",
        "    insight = 10",
        "      base: 10",
        "      gear ring: 3",
        "      rung of the ladder: 12",
        "      steps from condition dazed: -1",
    ]
    assert all(sheet.explain(name).startswith(f"{name} = {value}") for name, value in sheet.items())
    with pytest.raises(rw.RollwrightError, match=r"did you mean @hp\.max"):
        sheet.explain("hp.mx")


def test_explain_opens_a_shared_value_once():
    values = {f"{side}{n}": f"max(@a{n + 1}, @b{n + 1})" for n in range(40) for side in "ab"}
    assert len(system(values={**values, "a40": 1, "b40": 1}).sheet().explain("a0").splitlines()) < 200


def test_a_chain_of_2000_values():
    game = system(fields={"v2000": {}}, values={f"v{n}": f"@v{n + 1} + 1" for n in range(2000)})
    sheet = game.sheet({"fields": {"v2000": 5}})
    assert sheet["v0"] == 2005
    assert len(sheet.explain("v0").splitlines()) == 2002


HERO = {**classes(fighter=1), "bars": {"hp": 4}, "fields": {"hunger": 4}, "gear": [{"id": "rope"}]}


@pytest.mark.parametrize(
    ("effects", "changed"),
    [
        ({}, {}),
        ({"damage": 3, "might": 2, "prof": 1}, {}),
        ({"hp": -9}, {"bars": {"hp": 0}}),
        ({"hp": 99}, {"bars": {"hp": 10}}),
        ({"hope": 1, "stress": -1}, {"bars": {"hp": 4, "hope": 3, "stress": 0}}),
        ({"hunger": 3, "exhaustion": -1}, {"fields": {"hunger": 5, "exhaustion": 0}}),
    ],
)
def test_apply_gives_a_new_character(effects, changed):
    character = copy.deepcopy(HERO)
    after = sampler.apply(character, effects)
    assert after == {**HERO, **changed}
    after["gear"][0].clear()
    assert character == HERO


@pytest.mark.parametrize(
    "effects", [*({"hp": -1, "stress": bad} for bad in ("much", None, 0.5, [1])), [("hp", -1)], {1: 1}]
)
def test_apply_never_half_applies(effects):
    character = copy.deepcopy(HERO)
    with pytest.raises(rw.RollwrightError) as raised:
        sampler.apply(character, effects)
    assert (raised.value.code, character) == ("bad-value", HERO)


def test_bars_are_held_to_their_maxima_after_the_change():
    game = system(fields={"age": {"min": 0}}, bars={"focus": {"max": "@hp"}, "hp": {"max": "10 - @age"}})
    assert game.apply({"bars": {"hp": 9, "focus": 9}}, {"age": 4}) == {
        "fields": {"age": 4},
        "bars": {"hp": 6, "focus": 6},
    }
    assert game.apply({"bars": {"hp": 2, "focus": 1}}, {"focus": 5, "hp": 3})["bars"] == {"hp": 5, "focus": 5}


def test_apply_refuses_to_make_a_character_that_cannot_be_opened():
    game = system(fields={"n": {"default": 1}}, values={"share": "1 / @n"})
    with pytest.raises(rw.RollwrightError) as raised:
        game.apply({}, {"n": -1})
    assert raised.value.code == "division-by-zero"


def test_systems_and_sheets_can_be_pickled():
    sheet = sampler.sheet(HERO)
    game, again = pickle.loads(pickle.dumps((sampler, sheet)))
    assert (game, again, again.explain("hp")) == (sampler, sheet, sheet.explain("hp"))
    inputs = {"stat": "might", "difficulty": 5}
    assert game.check("attack", again, inputs, seed=1) == sampler.check("attack", sheet, inputs, seed=1)


def test_a_class_with_a_thousand_numbers_and_values():
    own = {f"o{n}": n for n in range(1000)}
    game = system(classes={"a": {"own": own, "values": {name: f"@own.{name} + 1" for name in own}}})
    sheet = game.sheet(classes(a=1))
    assert [sheet[f"class.{name}"] for name in own] == list(range(1, 1001))
