"""Check the camera, microphone, loudspeaker, sensors, models and ROS, and say what to fix.

Name the inputs and --config as for `rmdd run`, and sit in the seat. It plays one chime.
It exits 1 on a fault: something that would leave the driver unwatched or unwarned.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from rmdd_bringup.doctor.finding import Finding
from rmdd_cli.input_options import add_inputs, inputs_of
from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_cli.output import print_json


def configure(parser: ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--snapshot", metavar="FILE.jpg", type=Path, help="save one picture, to aim the camera by"
    )
    add_settings(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    findings = []
    for finding in _findings(args):
        findings.append(finding)
        if not args.json:
            print(f"{finding.verdict:8} {finding.check:12} {finding.message}", flush=True)
    fit = all(finding.verdict != "fault" for finding in findings)
    if args.json:
        print_json({"ok": fit, "findings": findings})
    return 0 if fit else 1


def _findings(args: Namespace) -> Iterator[Finding]:
    try:
        from rmdd_bringup.doctor.examine import examine

        yield from examine(inputs_of(args), settings_of(args), args.snapshot)
    except ImportError as error:
        remedy = "install RMDD again, in an environment with no other OpenCV"
        yield Finding("libraries", "fault", f"{str(error).splitlines()[0]}; {remedy}")
