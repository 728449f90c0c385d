"""One finding about a text, a value or a file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from attrs import frozen

from rollwright.diagnostics.wording import Phrase


class Span(NamedTuple):
    """Code points from 0 in the text as typed; `end` is exclusive."""

    start: int
    end: int


NOWHERE = Span(0, 0)


@frozen(repr=False)
class Diagnostic:
    """An error or warning. Each of `fixes` is the whole corrected text.

    `path` is the key that holds the text when it sits in a system, check, character or record.
    `line` and `column` count from 1, and are set when that key or a syntax error was found in a file.
    """

    phrase: Phrase
    start: int
    end: int
    severity: Literal["error", "warning"] = "error"
    fixes: tuple[str, ...] = ()
    path: str | None = None
    text: str | None = None
    line: int | None = None
    column: int | None = None
    locale: str = "en"

    @property
    def code(self) -> str:
        return self.phrase.key.partition(".")[0]

    @property
    def message(self) -> str:
        return self.phrase.say(self.locale)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def to_dict(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "message": self.message,
            "start": self.start,
            "end": self.end,
            "fixes": list(self.fixes),
            "path": self.path,
            "line": self.line,
            "column": self.column,
        }

    def place(self) -> str:
        """Where it is, as people count: the file's line, the key, and the line and column in the formula."""
        places = []
        if self.line is not None:
            places.append(Phrase.of("place.line", line=self.line))
        if self.path:
            places.append(Phrase.of("place.path", path=self.path))
        if self.text is not None:
            before = self.text[: self.start]
            column = len(before) - before.rfind("\n")
            key = "place.formula-line" if "\n" in self.text.strip() else "place.column"
            places.append(Phrase.of(key, line=before.count("\n") + 1, column=column))
        elif self.column is not None and not self.path:
            places.append(Phrase.of("place.column", column=self.column))
        return ", ".join(place.say(self.locale) for place in places)

    def __str__(self) -> str:
        place = self.place()
        return f"{self.code} ({place}): {self.message}" if place else f"{self.code}: {self.message}"

    def __repr__(self) -> str:
        return f"<{self.severity} {self}>"


def report(key: str, span: Span = NOWHERE, /, fixes: Iterable[str] = (), **details: object) -> Diagnostic:
    """An error. `key` names a sentence in the catalogues, and its first part is the stable code."""
    return Diagnostic(Phrase.of(key, **details), span[0], span[1], "error", tuple(fixes))


def warn(key: str, span: Span, /, fixes: Iterable[str] = (), **details: object) -> Diagnostic:
    return Diagnostic(Phrase.of(key, **details), span[0], span[1], "warning", tuple(fixes))
