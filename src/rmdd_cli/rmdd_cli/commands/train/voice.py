"""Train the emotion model on your own speech, split by speaker."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_cli.output import print_json, print_table
from rmdd_common.errors import InputError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("manifest", type=Path, help="CSV with path, label and subject, or ESD's folder")
    add("--out", metavar="MODEL", type=Path, required=True, help="the JSON file to write")
    add("--leave-out", metavar="CORPUS", nargs="+", default=[], help="by the `corpus` column")
    embedder = parser.add_mutually_exclusive_group()
    embedder.add_argument(
        "--emotion2vec",
        metavar="FOLDER|NAME",
        nargs="?",
        const="emotion2vec/emotion2vec_plus_large",
        help="fit on the paper's embedder (%(const)s) in place of the shipped one",
    )
    embedder.add_argument(
        "--fine-tune",
        metavar="FOLDER|NAME",
        nargs="?",
        const="openai/whisper-base",
        help="train a new encoder too, starting from this Whisper model (%(const)s)",
    )
    add("--steps", type=int, default=600, help="of fine-tuning (%(default)s)")
    add("--noise", metavar="FILE", nargs="+", type=Path, default=[], help="your cabin, and music")
    add("--seed", type=int, default=0, help="of everything random in training")
    add_settings(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    from rmdd_voice.params import VoiceParams
    from rmdd_voice.training.train import Recipe, train

    if args.noise and args.emotion2vec:
        raise InputError("--emotion2vec is fitted on clean speech, as in the paper; drop --noise")
    if args.steps < 10 or args.seed < 0:
        raise InputError("--steps must be 10 or more, and --seed 0 or more")
    recipe = Recipe(
        leave_out=args.leave_out,
        emotion2vec=args.emotion2vec or "",
        fine_tune=args.fine_tune or "",
        steps=args.steps,
        noise=args.noise,
        seed=args.seed,
    )
    report = train(args.manifest, args.out, recipe, settings_of(args).get(VoiceParams))
    if args.json:
        return print_json(report)
    rows = ([name, *counts.values()] for name, counts in report["split"].items())
    print_table(["part", "speakers", "utterances"], rows)
    print()
    print_table(["C", "validation macro-F1"], report["validation_macro_f1"].items())
    print(f"\nChose C = {report['c']:g}. Files without usable speech: {report['unusable']}.")
    print(f"\nWrote {args.out}. Score it on the test speakers with:")
    print(f"  rmdd evaluate voice {args.manifest} --split test --model {args.out}")
    return None
