"""Where each key stands in a TOML or JSON text that is known to parse. Neither standard parser says."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from rollwright.diagnostics import Diagnostic

_TOKEN = re.compile(
    r'''"""(?:[^"\\]|\\.|"(?!""))*+"{3,5}|\'\'\'.*?'{3,5}|"(?:[^"\\]|\\.)*+"|'[^']*+'|#[^\n]*+'''
    r"""|[\[\]{},=:.\n]|[^\s\[\]{},=:.#"']++""",
    re.DOTALL,
)


class _Open(NamedTuple):
    """A table or list being read; `length` is None for a table."""

    path: str
    length: int | None


def with_positions(diagnostics: Sequence[Diagnostic], text: str, is_json: bool) -> list[Diagnostic]:
    """Give each diagnostic the line and column of its key, or of the nearest table around it.

    Errors come first, in the file's order.
    """
    if not diagnostics:
        return []
    places = dict(reversed(list(_keys(text, is_json))))
    placed = []
    for diagnostic in diagnostics:
        path = diagnostic.path or ""
        while path and path not in places:
            path = path[: max(path.rfind("."), path.rfind("["), 0)]
        placed.append(
            evolve(diagnostic, line=places[path][0], column=places[path][1]) if path else diagnostic
        )
    return sorted(placed, key=lambda found: (found.severity != "error", found.line or 0, found.column or 0))


def _tokens(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    line, line_start = 1, 0
    for found in _TOKEN.finditer(text):
        token = found[0]
        if token[0] != "#":
            yield token, (line, found.start() - line_start + 1)
        if "\n" in token:
            line, line_start = line + token.count("\n"), found.start() + token.rfind("\n") + 1


def _keys(text: str, is_json: bool) -> Iterator[tuple[str, tuple[int, int]]]:
    opened: list[_Open] = []
    table = path = ""
    table_arrays: dict[str, int] = {}
    in_key, brackets = not is_json, 0  # `brackets` counts those that opened a TOML header
    for token, place in _tokens(text):
        if token == "\n":
            if not opened:
                path, in_key, brackets = table, not is_json, 0
        elif token == "[" and in_key:
            path, brackets = "", brackets + 1
        elif token == "]" and in_key:
            if brackets == 2:
                table_arrays[path] = table_arrays.get(path, -1) + 1
                path = f"{path}[{table_arrays[path]}]"
                yield path, place
            table, brackets = path, 0
        elif token in "{[," and (opened or token != ","):
            inside = opened.pop() if token == "," else _Open(path, None if token == "{" else 0)
            in_key = inside.length is None
            path = inside.path if inside.length is None else f"{inside.path}[{inside.length}]"
            opened.append(inside if inside.length is None else inside._replace(length=inside.length + 1))
        elif token in "}]":
            opened, in_key = opened[:-1], False
        elif token in "=:":
            in_key = False
        elif token != "." and in_key:
            if brackets and path in table_arrays:
                path = f"{path}[{table_arrays[path]}]"
            name = token.strip("\"'")
            path = f"{path}.{name}" if path else name
            yield path, place
        elif not in_key:
            yield path, place
