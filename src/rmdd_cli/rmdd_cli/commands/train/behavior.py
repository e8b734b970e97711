"""Adapt the vision network to your camera, or train it anew, from labelled images or clips.

One network holds the behaviour classifier and the object detector, and both learn from each file.
"""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from rmdd_cli.options import add_picture_sets
from rmdd_common.errors import InputError
from rmdd_vision.datasets import Sample, read_samples
from rmdd_vision.model_format import SHIPPED


def configure(parser: ArgumentParser) -> None:
    add_picture_sets(parser)
    parser.add_argument("--out", metavar="MODEL", type=Path, required=True, help="an .onnx file")
    parser.add_argument(
        "--start",
        metavar="MODEL",
        default=SHIPPED,
        type=lambda text: None if text == "imagenet" else Path(text),
        help="the model to go on from, or `imagenet` (default: the shipped model)",
    )
    parser.add_argument(
        "--full", action="store_true", help="train in full, as on a large set, rather than adapt"
    )
    parser.add_argument("--steps", type=int, help="batches of 32 (default: 200, or 5750 in full)")
    parser.add_argument("--seed", type=int, default=0)


def run(args: Namespace) -> None:
    train_on(read_samples(args.sources), args)


def train_on(samples: list[Sample], args: Namespace) -> None:
    if missing := [name for name in ("torch", "timm", "onnxscript") if not find_spec(name)]:
        raise InputError(f"training needs {missing[0]}; install RMDD with its `train` extra")
    if args.steps is not None and args.steps < 1:
        raise InputError(f"--steps {args.steps} is too few; give 1 or more")
    if args.out.suffix != ".onnx" or args.out.is_dir():
        raise InputError(f"{args.out}: the model is an ONNX file; name a file that ends in .onnx")
    from rmdd_common.digest import sha256_of
    from rmdd_vision.training.fit import Plan, train

    adapt = bool(args.start) and not args.full
    plan = Plan(args.start, args.steps or (200 if adapt else 5750), args.seed, adapt)
    difference = train(samples, plan, args.out)
    print(f"Wrote {args.out}, SHA-256 {sha256_of(args.out)}")
    print(f"ONNX agrees with torch to {difference:.1g}")
    print(f"To use it, put this in a --config file:\n  vision: {{model: {args.out.resolve()}}}")
