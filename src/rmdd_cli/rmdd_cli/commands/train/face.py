"""Train the eye and mouth models on photographs of faces, which need no labels."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_common.errors import InputError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("manifests", metavar="MANIFEST", type=Path, nargs="+", help="CSV with a path column")
    add("--out", metavar="FOLDER", type=Path, required=True, help="for the parameter face.models")
    add("--teacher", metavar="FILE", required=True, help="MediaPipe's face_landmarker.task")
    add("--examples", type=int, default=300_000, help="of eyes; half as many mouths (%(default)s)")
    add("--epochs", type=int, default=4, help="passes over the examples (%(default)s)")


def run(args: Namespace) -> None:
    if not 2000 <= args.examples <= 2_000_000 or args.epochs < 1:
        raise InputError("--examples must be from 2000 to 2000000, and --epochs 1 or more")
    try:
        from rmdd_face.training.train import train
    except ModuleNotFoundError as error:
        raise InputError(f"training needs {error.name}; install rmdd[train]") from None
    train(args.manifests, args.teacher, args.out, args.examples, args.epochs)
    print(f"Wrote {args.out}. To use it, set `models: {args.out}` under `face` in a --config file.")
