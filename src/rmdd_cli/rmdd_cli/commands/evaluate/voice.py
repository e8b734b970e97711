"""Score the emotion model on labelled speech, clean and under noise."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rmdd_cli.options import add_json, add_settings, settings_of
from rmdd_cli.output import print_json, print_table
from rmdd_common.errors import InputError

_FIGURES = ("count", "available", "accuracy", "macro_f1", "uar", "angry_auc")


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("manifest", type=Path, help="CSV with path and label, or ESD's folder")
    add("--model", help="a file from `rmdd train voice`")
    add("--split", choices=("train", "validation", "test"), help="only this part's speakers")
    add("--corpus", metavar="NAME", help="only the rows with this in their `corpus` column")
    add("--noise", metavar="FILE", nargs="+", type=Path, default=[], help="recordings to mix in")
    add("--snr", metavar="DB", nargs="+", type=int, default=[20, 10, 0], help="default: 20 10 0")
    add("--seed", type=int, default=20260727, help="of the mixing (%(default)s)")
    add_settings(parser)
    add_json(parser)


def run(args: Namespace) -> None:
    from rmdd_voice.corpus import of_corpus, read_corpus, split_by_speaker
    from rmdd_voice.evaluation import evaluate
    from rmdd_voice.params import VoiceParams

    if args.seed < 0 or max(map(abs, args.snr)) > 100:
        raise InputError("--seed must be 0 or more, and --snr from -100 to 100")
    params = settings_of(args).get(VoiceParams).with_model(args.model)
    items = read_corpus(args.manifest)
    if args.corpus:
        items = of_corpus(items, args.corpus, args.manifest)
    if args.split and not (items := split_by_speaker(items)[args.split]):
        raise InputError(f"{args.manifest}: a split needs three speakers; leave --split out")
    result = evaluate(items, params, args.noise, args.snr, args.seed)
    if known := result["speakers_trained_on"]:
        print(
            f"rmdd: the model was trained on {known} of these {result['speakers']} speakers, "
            "which flatters it; add --split test",
            file=sys.stderr,
        )
    if args.json:
        return print_json(result)
    conditions = result["conditions"]
    rows = (
        [name, corpus, *(figures[key] for key in _FIGURES)]
        for name, condition in conditions.items()
        for corpus, figures in [("all", condition), *condition["corpora"].items()]
    )
    print_table(["noise", "corpus", *_FIGURES], rows)
    for name, condition in conditions.items():
        confusion = condition["confusion"]
        counts = zip(confusion["rows"], confusion["counts"], strict=True)
        print()
        print_table([name, *confusion["columns"]], ([label, *row] for label, row in counts))
    return None
