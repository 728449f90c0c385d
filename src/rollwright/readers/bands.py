"""A table of outcomes by a measure or margin."""

from rollwright.diagnostics import Phrase, RollwrightError, refusal
from rollwright.ir.numbers import Number
from rollwright.readers.base import Declared, Facts, Option, Options, Reader

_BAND = Option(
    "table", of={"outcome": Option("text"), "from": Option(default=None), "success": Option("flag", None)}
)


class Bands(Reader):
    name = "bands"
    options = {
        "bands": Option("list", of=_BAND),
        "measure": Option(default="@roll.total"),
        "target": Option(default=None),
    }

    def declare(self, options: Options) -> Declared:
        if not options["bands"]:
            raise _refused("no-bands", "bands")
        outcomes: dict[str, bool | None] = {}
        for index, band in enumerate(options["bands"]):
            if (band["from"] is None) != (index == 0):
                raise _refused("band-from", f"bands[{index}].from")
            if outcomes.setdefault(band["outcome"], band["success"]) != band["success"]:
                raise _refused("band-success", f"bands[{index}].success")
        return Declared((), outcomes)

    def measure(self, facts: Facts, options: Options) -> Number:
        measure: Number = options["measure"]
        return measure

    def outcome(self, measure: Number, facts: Facts, options: Options) -> str:
        reached = measure - (options["target"] or 0)
        for band in reversed(options["bands"]):
            if band["from"] is None or reached >= band["from"]:
                break
        return str(band["outcome"])


def _refused(key: str, path: str) -> RollwrightError:
    return refusal("bad-system.because", reason=Phrase(f"reader.{key}")).amend(path=path)
