"""What each route takes, and how it refuses. A body's keys are the Python arguments' names."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Table = dict[str, Any]
SeedPart = str | int | None


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    profile: Literal["full", "basic"] = "full"
    lang: str = Field("en", description="`en` or `pt-BR`")


class Seeded(Body):
    seed: SeedPart = Field(None, description="The host's secret. With none, the roll is random.")
    key: SeedPart = Field(None, description="Names the roll, such as `turn-3/ana/attack`.")
    faces: list[int] | None = Field(None, description="Physical dice, in draw order, instead of a seed.")


class WithValues(Body):
    values: Table | None = None
    declared: Table | list[str] | None = Field(None, alias="schema")


class WithSystem(Body):
    system: str | Table | None = Field(None, description="An id, or a whole system. Never a path.")
    character: Table | None = None


class WithCheck(WithSystem):
    check: str | Table | None = Field(
        None, description="One of the system's checks; with no system, a whole check."
    )
    inputs: Table | None = None
    opponent: Table | None = None
    using: str | None = None


class RollBody(Seeded, WithValues):
    line: str | None = None
    formula: str | None = Field(None, description="A stored formula, instead of `line`.")


class EvaluateBody(WithValues):
    formula: str


class ValidateBody(WithValues):
    formula: str | None = None
    line: str | None = None
    system: str | Table | None = None
    check: Table | None = None
    dice: bool = True


class SheetBody(WithSystem):
    explain: str | None = Field(None, description="A value to explain.")


class ApplyBody(WithSystem):
    effects: Table


class CheckBody(Seeded, WithCheck, WithValues):
    pass


class OddsBody(WithCheck, WithValues):
    formula: str | None = None
    seed: SeedPart = Field(None, description="Ignored, so that a check's body can be sent as it is.")
    key: SeedPart = None


class ReplayBody(Body):
    record: Table
    seed: SeedPart = Field(None, description="If given, the record's stream must come from it and `key`.")
    key: SeedPart = None


class RerollBody(Seeded):
    record: Table
    dice: list[int]
    values: Table | None = Field(None, description="Any that the reroll may read and the record lacks.")


class ChooseBody(Body):
    record: Table
    dice: list[int]
    faces: list[int] | None = None


class Diagnostic(BaseModel):
    code: str
    severity: Literal["error", "warning"]
    message: str
    start: int = Field(description="In code points from 0, in the formula or line.")
    end: int
    fixes: list[str] = Field(description="Each is the whole corrected text.")
    path: str | None = Field(description="The key at fault in a body, system, character or record.")
    line: int | None = Field(description="In broken JSON, from 1.")
    column: int | None


class Refusal(BaseModel):
    diagnostics: list[Diagnostic]
