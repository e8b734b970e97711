"""Name the emotion in each recording, one JSON line a file."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.options import add_settings, settings_of
from rmdd_cli.output import print_json
from rmdd_common.errors import require_file


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="sound or video")
    parser.add_argument("--model", help="a file from `rmdd train voice`")
    parser.add_argument("--json", action="store_true", help="the lines are JSON in any case")
    add_settings(parser)


def run(args: Namespace) -> None:
    from rmdd_common.inputs import Sound
    from rmdd_io.media import Media
    from rmdd_voice.emotions import EMOTIONS
    from rmdd_voice.params import VoiceParams
    from rmdd_voice.recogniser import load_recogniser
    from rmdd_voice.windows import Windows

    for path in args.files:
        require_file(path)
    params = settings_of(args).get(VoiceParams).with_model(args.model)
    recogniser, windows = load_recogniser(params.model_path), Windows(params)
    for path in args.files:
        with Media(path) as media:
            blocks = (block.samples for block in media.read(None) if isinstance(block, Sound))
            verdict = recogniser.judge(windows.of_recording(blocks))
            for note in media.notes():
                print(f"rmdd: {note}", file=sys.stderr)
        line = {
            "file": path,
            "available": not verdict.reason,
            "label": verdict.label or None,
            "scores": {label: round(verdict.scores.get(label, 0.0), 5) for label in EMOTIONS},
        }
        print_json(line | ({"reason": verdict.reason} if verdict.reason else {}))
