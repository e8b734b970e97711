"""Score the behaviour verdicts on labelled images or clips, by subject and by video."""

from argparse import ArgumentParser, Namespace

from rmdd_cli.commands.predict.behavior import add_model, observer_of
from rmdd_cli.options import add_json, add_picture_sets
from rmdd_cli.output import print_json, print_table
from rmdd_common.errors import InputError
from rmdd_vision.datasets import read_samples
from rmdd_vision.evaluation import Case, behavior_figures, judge_all

_FIGURES = ("count", "available", "top1", "top5", "balanced_accuracy", "macro_f1")


def configure(parser: ArgumentParser) -> None:
    add_picture_sets(parser)
    parser.add_argument("--subjects", metavar="NAME", nargs="+", help="score only these people")
    add_model(parser)
    add_json(parser)


def cases_of(args: Namespace) -> list[Case]:
    samples = read_samples(args.sources)
    if args.subjects:
        if unknown := set(args.subjects) - {sample.subject for sample in samples}:
            raise InputError(f"{args.sources[0]}: has no subject {min(unknown)}; check the name")
        samples = [sample for sample in samples if sample.subject in args.subjects]
    return judge_all(samples, observer_of(args))


def run(args: Namespace) -> None:
    result = behavior_figures(cases_of(args))
    if args.json:
        return print_json(result)
    parts = [("all", result), *result["subjects"].items(), *result["videos"].items()]
    print_table(["", *_FIGURES], ([name, *(part[key] for key in _FIGURES)] for name, part in parts))
    print()
    confusion = result["confusion"]
    print_table(
        ["", "precision", "recall", *map(str, range(1, len(confusion["rows"]) + 1)), "unavailable"],
        (
            [f"{number:2} {label}", figures["precision"], figures["recall"], *counts]
            for number, ((label, figures), counts) in enumerate(
                zip(result["classes"].items(), confusion["counts"], strict=True), 1
            )
        ),
    )
    return None
