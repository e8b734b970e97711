"""Find the driver's phone, drink or cigarette in each image, one JSON line a file."""

from argparse import Namespace
from typing import Any

from rmdd_cli.commands.predict.behavior import configure, print_verdicts, rounded
from rmdd_vision.verdict import Verdict

__all__ = ["configure", "run"]


def run(args: Namespace) -> None:
    print_verdicts(args, _fields)


def _fields(verdict: Verdict, scale: float) -> dict[str, Any]:
    return {
        "scores": rounded(verdict.object_scores),
        "objects": [
            {
                "label": item.label,
                "score": round(item.score, 5),
                "box": [round(value * scale) for value in item.box],
            }
            for item in verdict.likely_objects
        ],
    }
