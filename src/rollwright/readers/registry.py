"""Finding a reader by name: the engine's own, then the built-in ones, then those published by entry point."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from typing import Any

from rollwright.diagnostics import RollwrightError, refusal
from rollwright.readers import bands, degrees, highest, hunger, successes, symbols, total, under
from rollwright.readers.base import Reader

ENTRY_POINT_GROUP = "rollwright.readers"
BUILT_IN = {
    reader.name: reader
    for reader in (
        total.Total(),
        under.Under(),
        degrees.Degrees(),
        successes.Successes(),
        hunger.Hunger(),
        highest.Highest(),
        bands.Bands(),
        symbols.Symbols(),
    )
}


class Readers:
    def __init__(self, given: object = None) -> None:
        """`given` lists readers or their classes, or maps names to them."""
        if isinstance(given, Mapping):
            self._own = {str(name): _instance(reader, str(name)) for name, reader in given.items()}
        else:
            listed = given if isinstance(given, Iterable) else [] if given is None else [given]
            self._own = {reader.name: reader for reader in map(_instance, listed)}

    def find(self, name: str) -> Reader | None:
        reader = self._own.get(name) or BUILT_IN.get(name)
        if reader is not None or name not in (published := _published()):
            return reader
        try:
            return _instance(published[name].load(), name)
        except Exception as error:
            raise reader_failure(name, error) from error

    def names(self) -> list[str]:
        return [*self._own, *BUILT_IN, *_published()]


def reader_failure(name: str, error: Exception) -> RollwrightError:
    return (
        error
        if isinstance(error, RollwrightError)
        else refusal("bad-value.reader", name=name, reason=repr(error))
    )


def _instance(reader: Any, name: str = "") -> Reader:
    """A reader with no name of its own takes the one that it is filed under, for messages."""
    if not (issubclass(reader, Reader) if isinstance(reader, type) else isinstance(reader, Reader)):
        raise refusal("bad-value.not-reader")
    try:
        made: Reader = reader() if isinstance(reader, type) else reader
        if name and not made.name:
            made = copy.copy(made)
            object.__setattr__(made, "name", name)
    except Exception as error:
        raise reader_failure(name or reader.__name__, error) from error
    if not isinstance(made.name, str) or not made.name:
        raise refusal("bad-value.reader-name", name=type(made).__name__)
    return made


def _published() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}
