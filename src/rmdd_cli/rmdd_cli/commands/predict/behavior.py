"""Name what the driver does in each image, one JSON line a file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from rmdd_cli.options import add_settings, settings_of
from rmdd_cli.output import print_json
from rmdd_common.errors import require_file
from rmdd_vision.observer import Observer
from rmdd_vision.params import VisionParams
from rmdd_vision.stills import read_still
from rmdd_vision.verdict import Verdict


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="still images")
    parser.add_argument("--json", action="store_true", help="the lines are JSON in any case")
    add_model(parser)


def add_model(parser: ArgumentParser) -> None:
    parser.add_argument("--model", help="a file from `rmdd train`, or a YOLO export as ONNX")
    add_settings(parser)


def observer_of(args: Namespace) -> Observer:
    return Observer.with_model(settings_of(args).get(VisionParams), args.model)


def run(args: Namespace) -> None:
    def fields(verdict: Verdict, _: float) -> dict[str, Any]:
        return {"label": verdict.label or None, "scores": rounded(verdict.scores)}

    print_verdicts(args, fields)


def print_verdicts(args: Namespace, fields: Callable[[Verdict, float], dict[str, Any]]) -> None:
    """`fields` is also given the scale from the verdict's pixels to the file's."""
    for path in args.files:
        require_file(path)
    observer = observer_of(args)
    for path in args.files:
        picture, size = read_still(path)
        verdict = observer.judge(picture)
        line = {"file": path, "available": not verdict.reason}
        line |= fields(verdict, max(size) / max(picture.shape[:2]))
        print_json(
            line | ({"reason": verdict.reason} if verdict.reason else {"view": verdict.view})
        )


def rounded(scores: Mapping[str, float]) -> dict[str, float]:
    return {label: round(score, 5) for label, score in scores.items()}
