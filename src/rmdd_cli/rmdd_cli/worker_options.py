"""The option of the commands that work through many recordings."""

from argparse import ArgumentTypeError, _ActionsContainer


def add_workers(parser: _ActionsContainer) -> None:
    text = "local processes (default: one for each core, up to 8)"
    parser.add_argument("--workers", type=_count, metavar="N", help=text)


def _count(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 256:
        raise ArgumentTypeError(f"{text!r} is not a number from 1 to 256")
    return int(text)
