"""A private copy of a host's data, of dicts and lists alone, made within the limits on its size."""

from __future__ import annotations

import numbers
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from rollwright.diagnostics import Phrase, RollwrightError, refusal

_DEEPEST = 32


def plain_copy(data: object, code: str, most_items: int, most_characters: int | None = None) -> Any:
    """Later changes to `data` cannot reach the copy. Keys must be text."""
    items = characters = 0

    def copied(value: Any, depth: int) -> Any:
        nonlocal items, characters
        items += 1
        if items > most_items:
            raise refusal("limit.items", limit=most_items)
        if type(value) is int or value is None or isinstance(value, bool):
            return value
        if isinstance(value, str):
            characters += len(value)
            if most_characters is not None and characters > most_characters:
                raise refusal("limit.text", limit=most_characters)
            return str.__str__(value)
        if depth > _DEEPEST:
            raise refusal("limit.depth")
        if isinstance(value, Mapping):
            return {text_key(key): copied(inner, depth + 1) for key, inner in value.items()}
        if isinstance(value, list | tuple):
            return [copied(inner, depth + 1) for inner in value]
        return int(value) if isinstance(value, numbers.Integral) else value

    def text_key(key: object) -> str:
        if not isinstance(key, str):
            raise refusal(f"{code}.because", reason=Phrase.of("shape.key", name=key))
        return key

    try:
        return copied(data, 0)
    except RollwrightError:
        raise
    except Exception as error:  # a host's own mapping may do anything
        raise refusal(f"{code}.because", reason=Phrase.of("shape.unreadable", reason=repr(error))) from error


def as_json(data: Any) -> Any:
    """A fresh copy of checked data, with numbers as JSON's own where that loses nothing."""
    if isinstance(data, Mapping):
        return {key: as_json(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [as_json(value) for value in data]
    if isinstance(data, Fraction | Decimal):
        exact = Fraction(data)
        if exact.denominator == 1:
            return exact.numerator
        return float(exact) if Fraction(str(float(exact))) == exact else str(exact)
    return float(str(data)) if isinstance(data, numbers.Real) and not isinstance(data, int) else data
