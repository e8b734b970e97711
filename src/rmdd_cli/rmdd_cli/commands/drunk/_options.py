"""The chart's options, and the notes, that the drunk commands share."""

import logging
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from logging.handlers import BufferingHandler

from rmdd_cli.options import add_settings
from rmdd_common.settings import Settings
from rmdd_drunk.params import DrunkParams

_FITTING = tuple(DrunkParams().fitting_values())


def add_chart_options(parser: ArgumentParser) -> None:
    add_settings(parser)
    group = parser.add_argument_group("the chart")
    for declared in DrunkParams.declarations():
        if declared.name in _FITTING:
            text = declared.help.removeprefix("Fitting: ").rstrip(".")
            group.add_argument(
                f"--{declared.name}",
                type=str.lower if declared.choices else type(declared.default),
                choices=declared.choices or None,
                help=f"{text} (default: {declared.default})",
            )


def chart_params(args: Namespace, settings: Settings) -> DrunkParams:
    given = {name: value for name in _FITTING if (value := getattr(args, name)) is not None}
    return settings.updated({DrunkParams.section: given}, "options" if given else "").get(
        DrunkParams
    )


@contextmanager
def notes_after_success() -> Iterator[None]:
    """Holds warnings back, so that a refusal is one line, and says each of them once."""
    held = BufferingHandler(sys.maxsize)
    logging.root.handlers, before = [held], logging.root.handlers
    try:
        yield
    finally:
        logging.root.handlers = before
    for note in dict.fromkeys(record.getMessage() for record in held.buffer):
        print(f"rmdd: {note}", file=sys.stderr)
