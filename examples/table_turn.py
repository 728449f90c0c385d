"""One turn at a table in four games, and a record that is stored and replayed."""

import json

import rollwright as rw

SEED = "the host's secret"  # each roll has a key of its own, so one seed serves the whole campaign


def show(who: str, result: rw.CheckResult) -> None:
    faces = " ".join(map(str, result.roll.faces))
    reading = ", ".join(map(result.check.label, (result.outcome, *result.tags)))
    effects = "".join(f"; {name} {change:+}" for name, change in result.effects.items())
    print(f"{who}\n  faces {faces}: {result.measure} against {result.target}. {reading}{effects}")


percentile = rw.load_system("percentile")
search = percentile.check(
    "skill", percentile.example, {"stat": "notice", "edge": 1}, seed=SEED, key="turn-1/ana/search"
)
show("Ana searches the study, with a bonus die.", search)

degrees = rw.load_system("degrees-d20")
climb = degrees.check("check", inputs={"stat": 7, "difficulty": 15}, seed=SEED, key="turn-1/bruno/climb")
show("Bruno climbs the wall.", climb)

duality = rw.load_system("duality")
scout, leaping = duality.sheet(duality.example), {"stat": "agility", "difficulty": 14}
chance = duality.odds("action", scout, leaping).success
leap = duality.check("action", scout, leaping, seed=SEED, key="turn-1/carla/leap")
show(f"Carla leaps the gap, with a {float(chance):.0%} chance.", leap)

hunger = rw.load_system("hunger")
key = "turn-1/davi/hunt"
hunt = hunger.check("pool", inputs={"stat": 6, "hunger": 2, "difficulty": 4}, seed=SEED, key=key)
show("Davi hunts, with two Hunger dice.", hunt)
missed = [die.id for die in hunt.dice if die.face < 6 and "Hunger" not in die.groups][:3]
if missed:
    hunt = hunt.reroll(missed, seed=SEED, key=key)
    show(f"He spends Willpower to reroll {len(missed)} of the others.", hunt)

# A record is plain JSON that holds the check too. It replays with no system, and the seed proves its dice.
stored = json.dumps(hunt.to_dict())
replayed = rw.replay(json.loads(stored), seed=SEED, key=key)
assert replayed == hunt
print(f"\nStored in {len(stored)} bytes, and replayed:\n  {replayed}")
