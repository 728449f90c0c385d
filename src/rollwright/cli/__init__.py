"""The command line. Exit status is 0, 1 for a refusal, and 2 for misuse."""

from __future__ import annotations

import io
import os
import sys

import click

from rollwright import __version__
from rollwright.cli import odds, rolling, serving, systems, validating


@click.group(
    commands=[
        rolling.roll,
        rolling.evaluate,
        rolling.replay,
        validating.validate,
        odds.odds,
        systems.check,
        systems.sheet,
        systems.systems,
        serving.serve,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="rollwright")
@click.pass_context
def main(context: click.Context) -> None:
    """Roll, validate and find the odds of tabletop formulas."""
    if os.environ.get("NO_COLOR"):
        context.color = False
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a terminal's encoding may lack a label's letters
