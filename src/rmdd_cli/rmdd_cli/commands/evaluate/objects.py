"""Score the object detector: precision, recall, mAP, and the reliability ρ that fusion uses."""

from argparse import Namespace

from rmdd_cli.commands.evaluate.behavior import cases_of, configure
from rmdd_cli.output import print_json, print_table
from rmdd_vision.evaluation import object_figures

__all__ = ["configure", "run"]

_FIGURES = ("present", "sensitivity", "specificity", "rho")
_BOX_FIGURES = ("boxes", "precision", "recall", "map50", "map50_95")


def run(args: Namespace) -> None:
    result = object_figures(cases_of(args))
    if args.json:
        return print_json(result)
    parts = [("all", result), *result["subjects"].items(), *result["videos"].items()]
    rows = (
        [name, label, part["count"], *(figures[key] for key in _FIGURES + _BOX_FIGURES)]
        for name, part in parts
        for label, figures in part["classes"].items()
    )
    return print_table(["", "object", "count", *_FIGURES, *_BOX_FIGURES], rows)
