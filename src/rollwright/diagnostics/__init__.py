"""What is wrong, where, and how to say it in each language."""

from rollwright.diagnostics.diagnostic import NOWHERE, Diagnostic, Span, report, warn
from rollwright.diagnostics.errors import RollwrightError, refusal
from rollwright.diagnostics.wording import LOCALES, Phrase, nearest, printable, supported_locale

__all__ = [
    "LOCALES",
    "NOWHERE",
    "Diagnostic",
    "Phrase",
    "RollwrightError",
    "Span",
    "nearest",
    "printable",
    "refusal",
    "report",
    "supported_locale",
    "warn",
]
