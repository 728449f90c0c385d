"""Files as users have saved them. If one of these tests fails, mend the code and leave the files alone."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import rollwright as rw

STORED = Path(__file__).parent / "stored"
CHARACTER = json.loads((STORED / "character.json").read_text(encoding="utf-8"))
pytestmark = pytest.mark.parametrize(
    "path", [STORED / "lantern.toml", STORED / "lantern.json"], ids=["toml", "json"]
)


def test_the_sheet(path):
    system = rw.load_system(path)
    assert system.warnings == ()
    assert system.sheet(CHARACTER) == {
        **{"grit": 8, "grit.mod": 2, "wit": 6, "wit.mod": 1, "fatigue": 1, "weight": Fraction(7, 2)},
        **{"guard": 8, "reach": 8, "burden": Fraction(7, 6), "hp": 9, "hp.max": 21, "oil": 3, "oil.max": 5},
        **{"level": 4, "classlevel.warden": 3, "classlevel.seer": 1, "class.hp": 13, "class.sight": 2},
        **{"cond.lit": 2, "cond.chilled": 1, "cond.mod": 2, "cond.edge": 1},
        **{"mastered": 1, "ability.veteran": 1},
    }


def test_a_check_and_its_effects(path):
    system = rw.load_system(path)
    result = system.check(
        "strike",
        CHARACTER,
        {"spend_flare": 1},
        opponent=system.enemy("moth", 2),
        using="lamp",
        faces=[3, 1, 4],
    )
    assert [die.sides for die in result.dice] == [8, 6]
    assert (result.total, result.target, result.outcome) == (8, 8, "critical-success")
    assert (result.tags, result.effects) == (("bold", "burning"), {"oil": -1, "damage": 7, "fatigue": 1})
    assert system.apply(CHARACTER, result.effects) == {
        **CHARACTER,
        "fields": {"fatigue": 2, "weight": "7/2"},
        "bars": {"hp": 9, "oil": 2},
    }


def test_a_call_and_odds(path):
    engine = rw.Engine(systems=[path])
    assert engine.roll_line("golpe(difficulty=dark)", faces=[8, 2])[0].outcome == "success"
    assert engine.load_system("lantern").odds("omen") == {"ill": Fraction(5, 9), "fair": Fraction(4, 9)}
