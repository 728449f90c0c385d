"""Loading the PEG grammar, once."""

from __future__ import annotations

import os
from functools import cache
from typing import Any, TypeAlias

from parsimonious.exceptions import ParseError
from parsimonious.grammar import Grammar

from rollwright.files import shipped_folder

#: A parsimonious node. Its shape depends on the rule that matched, which no static type can say.
Match: TypeAlias = Any


@cache
def _grammar() -> Grammar:
    with open(os.path.join(shipped_folder("grammar"), "rollwright.peg"), encoding="utf-8") as file:
        return Grammar(file.read())


def match(rule: str, text: str, position: int = 0) -> Match:
    """What the rule takes of the text from this position, or None."""
    try:
        return _grammar()[rule].match(text, position)
    except ParseError:
        return None
