"""`compare`, rule cards and rerolls."""

import pickle
from fractions import Fraction

import pytest
from conformance import through_json

import rollwright as rw

CRITICAL, FUMBLE = "critical-success", "critical-failure"


def check(*cards, roll="d6[A] + d6[B]", reader="total", **more):
    read = {"reader": reader, "target": "@dc"}
    return rw.compile_check({"roll": roll, "read": read, "cards": list(cards), **more})


@pytest.mark.parametrize(
    ("faces", "dc", "outcome", "success", "tags"),
    [
        ([5, 2], 7, "success", True, ("light",)),
        ([2, 4], 7, "failure", False, ("dark",)),
        ([4, 4], 7, "success", True, ("tie",)),
        ([3, 3], 7, "failure", False, ("tie",)),
        ([5, 5], 99, CRITICAL, True, ("tie",)),
        ([2, 2], 0, FUMBLE, False, ("tie",)),
        ([6, 6], None, CRITICAL, True, ("tie",)),
        ([1, 1], None, FUMBLE, False, ("tie",)),
        ([3, 3], None, "pending", None, ("tie",)),
    ],
)
def test_compare(faces, dc, outcome, success, tags):
    compare = {"groups": ["A", "B"], "words": ["light", "dark"], "critical_from": "@high", "fumble_to": 2}
    result = check(compare=compare).roll({"dc": dc, "high": 5}, faces=faces)
    assert (result.outcome, result.success, result.tags) == (outcome, success, tags)


def test_compare_holds_totals_and_not_faces():
    compared = check(roll="(d6 + 2)[A] + 2d4[B]", compare={"groups": ["A", "B"]})
    assert compared.roll({"dc": 1}, faces=[3, 1, 4]).tags == ("tie",)
    assert compared.roll({"dc": 1}, faces=[4, 1, 4]).tags == ()


@pytest.mark.parametrize(
    ("reference", "value"),
    [
        *{"group.A": 11, "group.A.total": 11, "group.A.count": 2, "group.A.lowest": 3}.items(),
        *{"group.A.maxes": 1, "group.B.ones": 1, "group.B.successes": 2, "group.B.failures": 1}.items(),
        *{"group.C": 0, "group.C.highest": 0, "roll.total": 12, "roll.count": 5, "roll.highest": 6}.items(),
        *{"roll.natural": 0, "roll.showing.3.4": 3, "result.measure": 12, "result.margin": -1}.items(),
        *{"result.success": 0, "result.failure": 1, "outcome.failure": 1, "outcome.pending": 0}.items(),
        *{"tag.tie": 0, "dc": 13}.items(),
    ],
)
def test_what_a_card_reads(reference, value):
    roll = "(3d6kh2 + 2)[A] + (3d4[B]>=3f=1) + (if @dc < 0 then d20[C] else 0)"
    result = check({"effects": {"seen": f"100 + @{reference}"}}, roll=roll).roll(
        {"dc": 13}, faces=[1, 6, 3, 1, 3, 4]
    )
    assert result.effects == {"seen": 100 + value}


def test_success_failure_and_margin_are_0_while_pending():
    card = {"effects": {"sum": "@result.success + @result.failure + @result.margin + @outcome.pending"}}
    assert check(card).roll({"dc": None}, faces=[3, 4]).effects == {"sum": 1}


def test_each_card_sees_the_earlier_ones():
    result = check(
        {"name": "Too early", "when": "@tag.lucky", "effects": {"hp": 100}},
        {"name": "Luck", "when": "@result.failure", "outcome": "scrape", "success": True, "tags": ["lucky"]},
        {"name": "Cost", "when": "@outcome.scrape and @tag.lucky and @result.success", "effects": {"hp": -3}},
        {"name": "Always", "tags": ["lucky"], "effects": {"hp": "1 / 2"}},
    ).roll({"dc": 9}, faces=[1, 2])
    assert (result.outcome, result.success, result.tags) == ("scrape", True, ("lucky",))
    assert (result.cards, result.effects) == (("Luck", "Cost", "Always"), {"hp": Fraction(-5, 2)})


@pytest.mark.parametrize(
    ("dc", "shift", "outcome", "success"),
    [
        (11, 1, "success", True),
        (11, 9, CRITICAL, True),
        (10, -1, "failure", False),
        (10, "-2 * 2", FUMBLE, False),
        (10, 0, "success", True),
        (None, 1, "pending", None),
    ],
)
def test_shift(dc, shift, outcome, success):
    result = check({"shift": shift}, roll="d20", reader="degrees").roll({"dc": dc}, faces=[10])
    assert (result.outcome, result.success) == (outcome, success)


def test_effects_continue_the_stream():
    result = check({"effects": {"hp": "-2d6"}}).roll({"dc": 1}, seed="s", key="k")
    faces = rw.roll("4d6", seed="s", key="k").faces
    assert (result.faces, result.roll.faces) == (faces, faces[:2])
    assert result.effects == {"hp": -sum(faces[2:])}
    assert rw.replay(through_json(result), seed="s", key="k") == result


def test_odds_come_after_compare_and_cards():
    odds = check(
        {"when": "@group.A == 1", "outcome": "failure", "tags": ["slip"]},
        compare={"groups": ["A", "B"], "critical_from": 1},
    ).odds({"dc": 2})
    assert odds == {"failure": Fraction(6, 36), "success": Fraction(25, 36), CRITICAL: Fraction(5, 36)}
    assert odds.tags == {"tie": Fraction(1, 6), "slip": Fraction(1, 6)}


@pytest.mark.parametrize(
    ("more", "code", "path"),
    [
        ({"cards": [{"when": "d6 > 3"}]}, "dice-not-allowed", "cards[0].when"),
        ({"cards": [{"shift": "d4"}]}, "dice-not-allowed", "cards[0].shift"),
        ({"cards": [{"shift": 0.5}]}, "bad-system", "cards[0].shift"),
        ({"cards": [{"when": "@group.Z.ones"}]}, "unknown-reference", "cards[0].when"),
        ({"cards": [{"when": "@group.A.best"}]}, "unknown-reference", "cards[0].when"),
        ({"cards": [{"when": "@outcome.sucess"}]}, "unknown-reference", "cards[0].when"),
        ({"cards": [{"outcome": "odd"}]}, "bad-system", "cards[0].outcome"),
        ({"cards": [{"success": True}]}, "bad-system", "cards[0].success"),
        ({"cards": [{"outcome": "failure", "success": True}]}, "bad-system", "cards[0].success"),
        ({"reroll": {"most": -1}}, "bad-system", "reroll.most"),
        ({"reroll": {"times": 0.5}}, "bad-system", "reroll.times"),
        ({"cards": [{"tags": "one"}]}, "bad-system", "cards[0].tags"),
        ({"cards": [{"effect": {}}]}, "bad-system", "cards[0].effect"),
        ({"cards": [{}] * 201}, "limit", "cards"),
        ({"compare": {"groups": ["A", "Z"]}}, "bad-system", "compare.groups[1]"),
        ({"compare": {"groups": ["A"]}}, "bad-system", "compare.groups"),
        ({"compare": {"groups": ["A", "B"], "words": ["x"]}}, "bad-system", "compare.words"),
        ({"reroll": {"except": ["Z"]}}, "bad-system", "reroll.except[0]"),
    ],
)
def test_faults_are_found_on_save(more, code, path):
    found = rw.validate_check({"roll": "d6[A] + d6[B]", "read": {"reader": "total", "target": 7}, **more})
    assert {(diagnostic.code, diagnostic.path) for diagnostic in found} == {(code, path)}


def test_a_reroll_reads_the_check_again():
    cards = [{"when": "@result.success", "effects": {"damage": "d4 + @bonus"}}]
    values = {"dc": 8, "bonus": 2}
    first = check(*cards).roll(values, faces=[1, 4])
    values["bonus"] = 50
    again = first.reroll([0], faces=[6, 3])
    assert (first.outcome, first.effects) == ("failure", {})
    assert (again.outcome, again.total, again.effects) == ("success", 10, {"damage": 5})
    assert rw.replay(through_json(first)).reroll([0], faces=[6, 3]) == again
    assert rw.replay(through_json(again)) == pickle.loads(pickle.dumps(again)) == again


def test_the_reroll_rule_outlives_the_record():
    limited = check(roll="3d6[A] + d6[B]", reroll={"most": "@luck", "except": ["B"], "times": 2})
    first = rw.replay(through_json(limited.roll({"dc": 8, "luck": 2}, seed=1)))
    last = rw.replay(through_json(first.reroll([0, 1], seed=1).reroll([2], seed=1)), seed=1)
    for result, dice in [(first, [0, 1, 2]), (first, [3]), (first, []), (last, [0])]:
        with pytest.raises(rw.RollwrightError) as raised:
            result.reroll(dice, seed=1)
        assert raised.value.code == "bad-value"


@pytest.mark.parametrize(
    "change", [{"outcome": "success"}, {"effects": {}}, {"tags": ["x"]}, {"margin": 0}, {"cards": []}]
)
def test_a_record_whose_reading_was_changed_is_refused(change):
    record = check({"name": "Toll", "effects": {"hp": -1}}).roll({"dc": 13}, seed=1).to_dict()
    with pytest.raises(rw.RollwrightError) as raised:
        rw.replay({**record, **change})
    assert raised.value.code == "bad-record"


def test_a_check_keeps_its_own_copy_of_the_data():
    data = {"roll": "d6", "read": {"reader": "total", "target": 4}}
    compiled = rw.compile_check(data)
    data["read"]["target"] = 1
    compiled.to_dict()["read"]["target"] = 1
    assert pickle.loads(pickle.dumps(compiled)).roll(faces=[3]).outcome == "failure"


@pytest.mark.parametrize(("group", "is_suggested"), [("fires", True), ("fire x", False), ("fire+", False)])
def test_only_a_group_that_can_be_written_is_suggested(group, is_suggested):
    card = {"name": "Burn", "when": "@group.fire.total"}
    [fault] = rw.validate_check({"roll": f"d6[{group}]", "read": {"reader": "highest"}, "cards": [card]})
    assert fault.code == "unknown-reference"
    assert (f"@group.{group}.total" in fault.message) is is_suggested
