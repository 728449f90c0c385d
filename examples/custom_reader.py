"""A reader from outside the package. It declares its facts, so exact odds need no further code."""

import rollwright as rw


class Glitch(rw.Reader):
    """Count hits against a target. When more than half of the dice show 1, something also goes wrong."""

    name = "glitch"
    options = {"target": rw.Option(default=1)}
    facts = ("roll.successes", "roll.ones", "roll.count")  # the first is the measure
    outcomes = {"disaster": False, "miss": False, "hit": True}  # worst first
    tags = ("glitch",)

    def tagged(self, facts, options):
        return self.tags if 2 * facts["roll.ones"] > facts["roll.count"] else ()

    def outcome(self, measure, facts, options):
        if measure >= options["target"]:
            return "hit"
        return "disaster" if measure == 0 and self.tagged(facts, options) else "miss"


engine = rw.Engine(readers=[Glitch])
check = engine.compile_check({"roll": "(@pool)d6>=5", "read": {"reader": "glitch", "target": 2}})

print(check.roll({"pool": 5}, seed="demo"))
print(check.roll({"pool": 5}, faces=[1, 1, 6, 1, 5]))

print("\npool  disaster    miss     hit  glitch")
for pool in (2, 4, 6, 8):
    odds = check.odds({"pool": pool})
    chances = (odds["disaster"], odds["miss"], odds["hit"], odds.tags["glitch"])
    print(f"{pool:4}  " + "".join(f"{float(chance):8.1%}" for chance in chances))
