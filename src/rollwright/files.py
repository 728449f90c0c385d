"""Reading files as people save them, and finding the data that ships with the package."""

from __future__ import annotations

import codecs
import os
import re
from typing import Any

from rollwright.diagnostics import Phrase, RollwrightError, refusal

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def shipped_folder(name: str) -> str:
    """`grammar` or `systems`: inside the package when installed from a wheel, else in the checkout."""
    package = os.path.dirname(os.path.abspath(__file__))
    installed = os.path.join(package, "data", name)
    return installed if os.path.isdir(installed) else os.path.join(package, os.pardir, os.pardir, name)


def read_text(path: str | os.PathLike[str], code: str, most_bytes: int) -> str:
    """A file's text. Any trouble but its size is refused under `code`."""
    try:
        with open(path, "rb") as file:
            data = file.read(most_bytes + 1)
    except FileNotFoundError:
        raise _fault(code, "file.missing", path=path) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise _fault(code, "file.unreadable", path=path, reason=reason) from None
    return decode(data, code, most_bytes)


def decode(data: bytes, code: str, most_bytes: int) -> str:
    """UTF-8, -16 or -32, with or without a byte-order mark, with every line ending made `\\n`."""
    if len(data) > most_bytes:
        raise refusal("limit.file", limit=most_bytes)
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "ignore").count("\n") + 1
        raise _fault(code, "file.encoding").amend(line=line) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _unmarked(data: bytes) -> str:
    # Text holds no NUL, so many of them are the high bytes of UTF-16.
    sample = data[:200]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if 4 * max(even, odd) > len(sample):
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def parse_json(text: str, code: str) -> Any:
    import json

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        table: dict[str, Any] = {}
        for key, value in pairs:
            if key in table:
                raise _fault(code, "file.repeated-key", name=key)
            table[key] = value
        return table

    try:
        return json.loads(text, object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise _broken(code, "JSON", error.msg).amend(line=error.lineno, column=error.colno) from None
    except RecursionError:
        raise refusal("limit.depth") from None
    except ValueError:
        raise refusal("limit.digits") from None


def parse_toml(text: str, code: str) -> dict[str, Any]:
    import tomllib

    # tomllib takes time and memory by the square of a dotted key's length.
    if re.search(
        r"""(?<![\w-])(?:(?:[\w-]++|"[^"\n]{0,200}+"|'[^'\n]{0,200}+')[ \t]*+\.[ \t]*+){40}""", text
    ):
        raise refusal("limit.depth")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        line, column = [int(n) for n in re.findall("[0-9]+", place)] or (text.rstrip().count("\n") + 1, None)
        raise _broken(code, "TOML", reason).amend(line=line, column=column) from None
    except RecursionError:
        raise refusal("limit.depth") from None
    except ValueError:
        raise refusal("limit.digits") from None


def _broken(code: str, language: str, reason: str) -> RollwrightError:
    return _fault(code, "file.broken", language=language, reason=reason)


def _fault(code: str, key: str, **details: object) -> RollwrightError:
    return refusal(f"{code}.because", reason=Phrase.of(key, **details))
