"""The `rmdd` command. It imports only the chosen command's module, so that it starts quickly."""

import argparse
import ast
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from rmdd_common import __version__
from rmdd_common.errors import InputError
from rmdd_common.loopback import keep_on_loopback


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin
    parser = _Parser(prog="rmdd", description="RMDD, an open driver-monitoring system.")
    parser.add_argument("--version", action="version", version=f"rmdd {__version__}")
    logging.basicConfig(format="rmdd: %(message)s")
    try:
        keep_on_loopback()  # before anything imports ROS, which loads the middleware
        _add_commands(parser, Path(__file__).parent / "commands", "rmdd_cli.commands", words)
        args = parser.parse_args(words)
        return args.run(args) or 0
    except InputError as error:
        return _refuse(str(error))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        if error.filename is None:
            raise
        return _refuse(f"{error.filename}: {error.strerror}; check the path and its permissions")
    except KeyboardInterrupt:
        return 130


def _refuse(message: str) -> int:
    print("rmdd:", " ".join(message.splitlines()), file=sys.stderr)
    return 2


def _add_commands(
    parser: argparse.ArgumentParser, folder: Path, package: str, words: list[str]
) -> None:
    """A module of `folder` is a command, and a package is a group of commands."""
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for path in sorted(folder.glob("[a-z]*")):
        source = path / "__init__.py" if path.is_dir() else path
        text = ast.get_docstring(ast.parse(source.read_bytes())) or ""
        command = commands.add_parser(path.stem, help=text.partition("\n")[0], description=text)
        if words[:1] != [path.stem]:
            continue
        if path.is_dir():
            _add_commands(command, path, f"{package}.{path.stem}", words[1:])
        else:
            module = import_module(f"{package}.{path.stem}")
            module.configure(command)
            command.set_defaults(run=module.run)
