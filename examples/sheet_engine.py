"""A small sheet engine. The host keeps characters as JSON, and every number comes from the system."""

import json
import tempfile
from pathlib import Path

import rollwright as rw

SEED = "the host's secret"
system = rw.load_system("classic-d20")


def load(path: Path) -> dict:
    character = json.loads(path.read_text(encoding="utf-8"))
    system.sheet(character)  # refuses a character that does not fit the system
    return character


def save(path: Path, character: dict) -> None:
    path.write_text(json.dumps(character, indent=2), encoding="utf-8")


def level_up(character: dict, class_id: str) -> dict:
    levels = {taken["id"]: taken["level"] for taken in character["classes"]}
    levels[class_id] = levels.get(class_id, 0) + 1
    return {**character, "classes": [{"id": name, "level": level} for name, level in levels.items()]}


def with_condition(character: dict, condition: str) -> dict:
    return {**character, "conditions": {**character.get("conditions", {}), condition: 1}}


def report(event: str, character: dict) -> None:
    sheet = system.sheet(character)
    print(f"{event:<12}level {sheet['level']}, hp {sheet['hp']}/{sheet['hp.max']}, edge {sheet['cond.edge']}")


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder) / "hero.json"
    save(path, system.example)
    hero = load(path)
    report("Loaded", hero)

    hero = level_up(hero, "wizard")
    report("Levelled up", hero)
    hero = with_condition(hero, "poisoned")
    report("Poisoned", hero)

    brute = system.enemy("brute", 3)
    lie = system.check("ability", hero, {"stat": "deception"}, opponent=brute, seed=SEED, key="1/lie")
    print(f"\nShe lies to a brute: {lie.measure} against {lie.target}. {system.label(lie.outcome)}")
    swing = system.check("attack", brute, opponent=hero, seed=SEED, key="2/attack")
    print(f"The brute attacks: {swing.measure} against {swing.target}. {system.label(swing.outcome)}\n")
    if swing.success:
        # `damage` names no bar, so the host says who takes it.
        damage = system.check("damage", brute, seed=SEED, key="2/damage").effects.get("damage", 0)
        hero = system.apply(hero, {"hp": -damage})
        report("Hit", hero)

    rest = system.check("rest", hero, {"sides": 6}, seed=SEED, key="3/rest")
    hero = system.apply(hero, rest.effects)
    report("Rested", hero)

    save(path, hero)
    report("Saved", load(path))
    print("\n" + system.sheet(hero).explain("defense"))
