"""Recognising what other rollers spell differently, to offer our spelling."""

from __future__ import annotations

import re

from rollwright.diagnostics import RollwrightError, refusal
from rollwright.syntax.source import Source, edited

# Their modifier, ours, and what ours needs before a bare face.
_MODIFIERS = {
    "e": ("!", "="),
    "xo": ("!1", "="),
    "ra": ("!1", "="),
    "mi": ("min", ""),
    "ma": ("max", ""),
    "pl": ("dl", ""),
    "ph": ("dh", ""),
}
_MODIFIER = re.compile(rf"({'|'.join(_MODIFIERS)})(?:(?P<face>[0-9])|(?=[<>=])|(?<!e)(?!\w))")
_COMMA = re.compile(r"\s*,")
_DECIMAL_COMMA = re.compile(r"(?<![\w.,])[0-9]+,[0-9]+(?![\w,])")


def modifier(source: Source, code: str, at: int) -> RollwrightError | None:
    """The refusal for another roller's modifier, touching the dice that end at this position."""
    # The r of `ra` has already been read as a reroll.
    found = _MODIFIER.match(code, at - 1) if code[at - 1] == "r" else _MODIFIER.match(code, at)
    if found is None:
        return None
    ours, before_face = _MODIFIERS[found[1]]
    fix = source.replaced(*found.span(1), ours + (before_face if found["face"] else ""))
    written = source.text(*found.span(1))
    return refusal(
        "syntax.foreign-operator", source.span(*found.span(1)), [fix], written=written, symbol=ours
    )


def set_in_parentheses(source: Source, code: str, opened_at: int, position: int) -> RollwrightError | None:
    """The refusal for `(a, b)`, unless the comma is a decimal one."""
    following = _COMMA.match(code, position)
    if following is None or _DECIMAL_COMMA.search(code, opened_at):
        return None
    comma = following.end() - 1
    depth = 0
    for at in range(opened_at, len(code)):
        depth += (code[at] in "({") - (code[at] in ")}")
        if depth == 0:
            braces = (source.span(opened_at, opened_at + 1), "{"), (source.span(at, at + 1), "}")
            return refusal("syntax.set", source.span(comma, comma + 1), [edited(source.typed, *braces)])
    return None
