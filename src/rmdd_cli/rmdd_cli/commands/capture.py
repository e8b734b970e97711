"""Guide a participant in a parked car through a study's clips, recording picture and sound.

It writes a bag for each take, and the manifest that `rmdd evaluate fusion` reads. Run it again
to carry on where it stopped.
"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_cli.output import print_json
from rmdd_cli.trip_options import say
from rmdd_common.errors import InputError
from rmdd_eval.capture.folder import StudyFolder
from rmdd_eval.capture.protocol import Take, takes
from rmdd_eval.fusion.study import PRIMARY, STRESS, SUPPLEMENTARY

if TYPE_CHECKING:
    from rmdd_bringup.graph import Inputs
    from rmdd_common.settings import Settings

_NOTICE = """\
This records PICTURE AND SOUND of everyone in the car, and keeps them in {folder}.
Nothing is sent anywhere. The car must be PARKED, with the engine off: you will be asked to close
your eyes and to use a phone. Ctrl-C stops at any time, and erases the take under way."""
_LIMITS = {"seconds": (5, 600), "repeats": (0, 20), "calibrations": (0, 20)}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="the study's, for all its participants")
    add("--subject", required=True, metavar="CODE", help="the participant's code, such as P01")
    add("--input", default="", metavar="DEVICE|URL", help="the camera, as for `rmdd run`")
    add("--audio", default="", metavar="DEVICE", help="the microphone, as for `rmdd run`")
    add("--seconds", type=float, default=30.0, help="of each take (default: 30)")
    add("--repeats", type=int, default=2, metavar="N", help="of each condition (default: 2)")
    add("--calibrations", type=int, default=4, metavar="N", help="takes (default: 4)")
    add("--role", choices=(PRIMARY, STRESS, SUPPLEMENTARY), default=PRIMARY)
    add("--yes", action="store_true", help="the car is parked and all agree: ask nothing")
    add_settings(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    from rmdd_bringup.graph import Inputs, describe
    from rmdd_eval.capture.filming import take_settings

    for name, (low, high) in _LIMITS.items():
        if not low <= getattr(args, name) <= high:
            raise InputError(f"--{name} is {getattr(args, name)}; give {low} to {high}")
    study, settings = StudyFolder(args.folder, args.subject), settings_of(args)
    inputs, plan = Inputs(args.input, args.audio), takes(args.calibrations, args.repeats, args.role)
    describe(inputs, take_settings(settings))
    if left := [take for take in plan if not study.has(take)]:
        _tell(_NOTICE.format(folder=args.folder))
        question = "Is the car parked, and does everyone in it agree? Type yes: "
        if not args.yes and _ask(question) not in ("yes", "y"):
            raise InputError("nothing was recorded; type yes, or give --yes, once all agree")
    for take in left:
        _tell(f"\nTake {plan.index(take) + 1} of {len(plan)}: {take.name}, {args.seconds:g} s.")
        _tell("Sit as if driving. From the first bell until the second:")
        _tell("\n".join(f"  - {line}" for line in take.instructions))
        if not _guide(args, study, take, inputs, settings):
            break
    remaining = [take.name for take in plan if not study.has(take)]
    kept = len(plan) - len(remaining)
    if args.json:
        print_json({"manifest": study.manifest, "recorded": kept, "remaining": remaining})
    else:
        then = "Run this again to carry on" if remaining else f"They are in {study.manifest}"
        print(f"{study.subject} has {kept} of {len(plan)} takes. {then}.")


def _guide(
    args: Namespace, study: StudyFolder, take: Take, inputs: "Inputs", settings: "Settings"
) -> bool:
    """Record until the take is kept. False if the participant stops instead."""
    from rmdd_eval.capture.filming import doubts, record

    try:
        while args.yes or _ask("Enter starts, q stops for now: ") == "":
            draft = study.new_draft(take)
            trip = record(inputs, settings, draft, args.seconds, lambda: _tell("\aNow."), say)
            if trip.duration_s < args.seconds:
                _tell(f"The take ended after {trip.duration_s:.0f} s, and was erased.")
                break
            _tell("\aDone. Relax.")
            for doubt in doubts(take, trip, draft):
                _tell(f"Mind: {doubt}.")
            if args.yes or _ask("Enter keeps it, r records it again: ") != "r":
                study.keep(take)
                return True
        return False
    finally:
        study.discard(take)


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def _ask(question: str) -> str:
    """With nobody at the keyboard, the answer is to stop."""
    print(question, end="", file=sys.stderr, flush=True)
    return (sys.stdin.readline() or "q").strip().lower()
