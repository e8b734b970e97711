"""Teach the vision network the phones, drinks and cigarettes of a set with YOLO labels.

One network holds the behaviour classifier and the object detector, and both learn from each file.
"""

from argparse import Namespace

from rmdd_cli.commands.train.behavior import configure, train_on
from rmdd_common.errors import InputError
from rmdd_vision.datasets import read_samples
from rmdd_vision.labels import object_of

__all__ = ["configure", "run"]


def run(args: Namespace) -> None:
    samples = read_samples(args.sources)
    if not any(object_of(sample.label) for sample in samples):
        raise InputError(
            f"{args.sources[0]}: no label or box is of a phone, a drink or a cigarette; "
            "check the class names"
        )
    train_on(samples, args)
