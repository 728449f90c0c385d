"""The seeded stream. Its faces are promised for ever: `docs/records.md` gives the steps."""

from __future__ import annotations

import operator
import os
from hashlib import sha256
from struct import Struct
from typing import Any, TypeAlias

from rollwright.diagnostics import refusal
from rollwright.ir.dice import DieKind, PhysicalDie
from rollwright.ir.nodes import Dice
from rollwright.rolling.run import Run

Seed: TypeAlias = str | int | bytes | None

STREAM_BYTES = 32
_WORD_RANGE = 2**32
_u32 = Struct(">I").pack
_eight_words = Struct(">8I").unpack
_FIRST_BLOCK = _u32(0)


def as_bytes(part: Any, name: str) -> bytes:
    """A seed or key: text is UTF-8, and an int is its decimal text."""
    try:
        if isinstance(part, str):
            return part.encode()
        if isinstance(part, bytes | bytearray):
            return bytes(part)
        if part is None:
            return b""
        if not isinstance(part, bool):
            return b"%d" % operator.index(part)
    except (TypeError, ValueError):
        pass
    raise refusal("bad-value.seed", name=name)


def derive_stream(seed: Any, key: Any) -> bytes:
    if seed is None:
        return os.urandom(STREAM_BYTES)
    try:
        secret = seed.encode() if type(seed) is str else as_bytes(seed, "seed")
        name = key.encode() if type(key) is str else as_bytes(key, "key")
    except UnicodeEncodeError:
        secret, name = as_bytes(seed, "seed"), as_bytes(key, "key")
    return sha256(b"".join((b"rollwright/1", _u32(len(secret)), secret, _u32(len(name)), name))).digest()


def reroll_key(key: Seed, number: int) -> bytes:
    return b"%b/reroll/%d" % (as_bytes(key, "key"), number)


def result_key(key: Seed, index: int) -> Seed:
    """The key of a roll line's result."""
    return b"%b#%d" % (as_bytes(key, "key"), index) if index else key


class SeededRun(Run):
    may_roll = True
    stream: bytes

    # The words of the blocks hashed last, the next one to use, and how many blocks there have been.
    _words: tuple[int, ...] = ()
    _at = 0
    _blocks = 0

    def first(self, term: Dice, kind: DieKind, count: int) -> list[int]:
        # Most rolls are a few numbered dice that fit in the first block, so those take no detour.
        at = self._at
        end = at + count
        if (
            end > 8
            or self._blocks > 1
            or kind.bottom != 1
            or kind.edge is not None
            or self.spent + count > self.budget
        ):
            return self.fresh(kind, count)
        words = self._words
        if not words:
            words = self._words = _eight_words(sha256(self.stream + _FIRST_BLOCK).digest())
            self._blocks = 1
        sides = kind.sides
        faces = []
        for word in words[at:end]:
            if word >= _WORD_RANGE - sides:  # it may have to be skipped
                return self.fresh(kind, count)
            faces.append(word % sides + 1)
        self._at = end
        self.spent += count
        return faces

    def draw(self, die: PhysicalDie, count: int) -> list[int]:
        faces, sides = die.faces, int(die)
        fair = _WORD_RANGE - _WORD_RANGE % sides
        drawn: list[int] = []
        while count:
            words, at = self._words, self._at
            if at == len(words):
                words, at = self._hash_blocks((count + 7) // 8), 0
            taken = words[at : at + count]
            self._at = at + len(taken)
            if faces[0] == 1:
                more = [word % sides + 1 for word in taken if word < fair]
            else:
                more = [faces[word % sides] for word in taken if word < fair]
            drawn += more
            count -= len(more)
        return drawn

    @property
    def position(self) -> int:
        return 8 * self._blocks - len(self._words) + self._at

    def skip_to(self, position: int) -> None:
        self._blocks, self._at = divmod(position, 8)
        self._hash_blocks(1)

    def _hash_blocks(self, count: int) -> tuple[int, ...]:
        stream, first = self.stream, self._blocks
        self._blocks += count
        if count == 1:
            self._words = _eight_words(sha256(stream + _u32(first)).digest())
        else:
            blocks = b"".join(
                [sha256(stream + _u32(block)).digest() for block in range(first, first + count)]
            )
            self._words = Struct(f">{8 * count}I").unpack(blocks)
        return self._words


def seeded_run(stream: bytes, budget: int) -> SeededRun:
    run = SeededRun()
    run.stream, run.budget = stream, budget
    return run
