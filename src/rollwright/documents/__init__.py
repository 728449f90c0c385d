"""Strict reading of nested data: checks, systems and characters."""
