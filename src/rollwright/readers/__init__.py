"""Readers turn a roll's facts into an outcome."""

from rollwright.readers.base import Declared, Facts, Option, Options, Reader

__all__ = ["Declared", "Facts", "Option", "Options", "Reader"]
