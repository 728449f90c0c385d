"""Every case in `cases/`, through the public API. Each result must also survive JSON, replay and pickle."""

import pickle

import pytest
from conformance import SAMPLER, assert_reading, each_case, exact, through_json

import rollwright as rw


def assert_stored_whole(result):
    assert rw.replay(through_json(result)) == result
    assert pickle.loads(pickle.dumps(result)) == result
    assert str(result) and result.to_markdown()


def assert_warnings(diagnostics, case):
    if "warnings" in case:
        assert {diagnostic.code for diagnostic in diagnostics} == set(case["warnings"])


@each_case("formulas")
def test_formulas(case):
    formula = rw.compile(case["text"], schema=case.get("schema"))
    roll = formula.roll(case.get("values"), faces=case.get("faces", []))
    assert roll.total == exact(case["total"])
    assert type(roll.total) is type(exact(case["total"]))
    for field in ("natural", "critical", "fumble"):
        assert getattr(roll, field) == case.get(field, getattr(roll, field))
    if "kept" in case:
        assert [die.kept for die in roll.dice] == case["kept"]
    for name, value in case.get("facts", {}).items():
        group, _, fact = name.rpartition(".")
        assert getattr(roll.groups[group], fact) == value
    if not formula.rolls_dice:
        assert formula.evaluate(case.get("values")) == roll.total
    assert_warnings(formula.warnings, case)
    assert_stored_whole(roll)


@each_case("streams")
def test_streams(case):
    roll = rw.roll(case["text"], seed=case["seed"], key=case["key"])
    assert list(roll.faces) == case["faces"]
    assert rw.replay(through_json(roll), seed=case["seed"], key=case["key"]) == roll


@each_case("refusals")
@pytest.mark.parametrize("locale", ["en", "pt-BR"])
def test_refusals(case, locale):
    engine = rw.Engine(profile=case.get("profile", "full"), locale=locale)
    text, options = case["text"], {"schema": case.get("schema"), "dice": case.get("dice", True)}
    with pytest.raises(rw.RollwrightError) as raised:
        if case.get("line"):
            engine.roll_line(text)
        else:
            engine.compile(text, **options).roll(case.get("values"), faces=case.get("faces"))
    first = raised.value.first
    assert (first.code, first.start, first.locale) == (case["code"], case.get("start", first.start), locale)
    assert first.message
    found = engine.validate_line(text) if case.get("line") else engine.validate(text, **options)
    errors = [diagnostic for diagnostic in found if diagnostic.severity == "error"]
    assert errors[:1] == ([] if "values" in case or "faces" in case else [first])
    if "fix" in case:
        spelt = str if case.get("exact") else lambda fix: fix.replace(" ", "")
        assert spelt(case["fix"]) in map(spelt, first.fixes)


@each_case("lines")
def test_lines(case):
    engine = rw.Engine(profile=case.get("profile", "full"))
    results = engine.roll_line(case["text"], faces=case["faces"])
    assert [r.total if isinstance(r, rw.Roll) else r.outcome for r in results] == case["results"]
    assert results[0].label == case.get("label", results[0].label)
    normal = engine.normalize(case["text"])
    assert normal == case.get("normal", normal) == engine.normalize(normal)
    assert [r.total for r in engine.roll_line(normal, faces=case["faces"])] == [r.total for r in results]
    assert_warnings(engine.validate_line(case["text"]), case)
    for result in results:
        assert_stored_whole(result)


@each_case("checks")
def test_checks(case):
    result = rw.compile_check(case["check"]).roll(case.get("values"), faces=case["faces"])
    assert_reading(result, case)
    assert_stored_whole(result)


@each_case("odds")
def test_odds(case):
    subject = rw.compile(case["text"]) if "text" in case else rw.compile_check(case["check"])
    odds = subject.odds(case.get("values"))
    assert sum(odds.values()) == 1 and odds.truncated == 0
    if "mean" in case:
        assert odds.mean == exact(case["mean"])
    for result, chance in case["chances"].items():
        assert odds[exact(result) if "text" in case else result] == exact(chance)


def run_system_case(case):
    system = rw.load_system(SAMPLER if case["system"] == "sampler" else case["system"])
    sheet = (
        system.enemy(*case["enemy"])
        if "enemy" in case
        else system.sheet(case["character"])
        if "character" in case
        else None
    )
    if "check" not in case:
        return sheet
    opponent = system.sheet(case["opponent"]) if "opponent" in case else None
    return system.check(
        case["check"],
        sheet,
        inputs=case["inputs"],
        opponent=opponent,
        using=case.get("using"),
        faces=case.get("faces"),
    )


@each_case("systems")
def test_systems(case):
    if "code" in case:
        with pytest.raises(rw.RollwrightError) as raised:
            run_system_case(case)
        assert raised.value.code == case["code"] and str(raised.value)
    elif "sheet" in case:
        sheet = run_system_case(case)
        assert {name: sheet[name] for name in case["sheet"]} == case["sheet"]
        assert pickle.loads(pickle.dumps(sheet)) == sheet
    else:
        result = run_system_case(case)
        assert_reading(result, case)
        assert [die.sides for die in result.dice] == case.get("sides", [die.sides for die in result.dice])
        assert_stored_whole(result)
