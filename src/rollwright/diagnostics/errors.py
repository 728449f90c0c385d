"""The one exception that the library raises."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from attrs import evolve

from rollwright.diagnostics.diagnostic import NOWHERE, Diagnostic, Span, report


class RollwrightError(Exception):
    """A refusal. `diagnostics` holds every finding, and `code` is that of the first error."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        super().__init__()
        self.diagnostics = tuple(diagnostics)

    @property
    def first(self) -> Diagnostic:
        return next((d for d in self.diagnostics if d.severity == "error"), self.diagnostics[0])

    @property
    def code(self) -> str:
        return self.first.code

    def at(self, span: Span) -> Self:
        """Give a place to an error that was raised without one."""
        if self.first.span == NOWHERE:
            self.amend(start=span[0], end=span[1])
        return self

    def within(self, locale: str, text: str | None = None, path: str | None = None) -> Self:
        """Say which language to speak, and which text and key the positions belong to, if not yet known."""
        self.diagnostics = tuple(
            evolve(
                d,
                locale=locale,
                text=text if d.text is None and d.span != NOWHERE else d.text,
                path=d.path or path,
            )
            for d in self.diagnostics
        )
        return self

    def amend(self, **changes: Any) -> Self:
        self.diagnostics = tuple(evolve(d, **changes) for d in self.diagnostics)
        return self

    def __str__(self) -> str:
        return "\n".join(str(d) for d in self.diagnostics if d.severity == "error")

    def __repr__(self) -> str:
        return f"RollwrightError({list(self.diagnostics)!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return RollwrightError, (self.diagnostics,)


def refusal(
    key: str, span: Span = NOWHERE, /, fixes: Iterable[str] = (), **details: object
) -> RollwrightError:
    return RollwrightError([report(key, span, fixes, **details)])
