"""Audit a data set's splits for identical files, near duplicates and people on two sides.

Give one manifest with a split column (or a subject column alone, to compare participants), one
folder with a subfolder for each split, or a manifest or folder for each split.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from rmdd_cli.options import add_json
from rmdd_cli.output import print_json, print_table
from rmdd_cli.trip_options import say

_SHOWN = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("sources", type=Path, nargs="+", metavar="MANIFEST")
    parser.add_argument("--likeness", type=float, help="from which files are near duplicates")
    parser.add_argument("--check", action="store_true", help="exit with 1 unless it is clean")
    add_json(parser)


def run(args: Namespace) -> int:
    from rmdd_eval.splits import LIKENESS, audit_splits

    result = audit_splits(args.sources, LIKENESS if args.likeness is None else args.likeness)
    if unread := result["compared_by_hash_only"]:
        say(f"{len(unread)} files could be compared by hash only, the first being {unread[0]}")
    if args.json:
        print_json(result)
    else:
        _print(result)
    return int(args.check and not result["clean"])


def _print(result: dict[str, Any]) -> None:
    print_table((result["divided_by"].capitalize(), "Files"), result["splits"].items())
    findings = {
        ("Identical files", "Also"): [_two(group) for group in result["identical"]],
        ("Near duplicates", "Like", "Likeness"): [
            [*_two(pair), pair["likeness"]] for pair in result["near_duplicates"]
        ],
        ("People on two sides", "Files"): [
            [person["subject"], ", ".join(f"{k} {n}" for k, n in person["splits"].items())]
            for person in result["shared_subjects"]
        ],
    }
    for header, rows in findings.items():
        print(f"\n{header[0]}: {len(rows) or 'none'}.")
        if rows:
            print_table(("", *header[1:]), rows[:_SHOWN])
        if len(rows) > _SHOWN:
            print(f"--json lists the other {len(rows) - _SHOWN}.")
    if unnamed := result["files_without_subject"]:
        print(f"{unnamed} files name no subject, so the people in them were not checked.")


def _two(finding: dict[str, Any]) -> list[str]:
    by_split = {file["split"]: file["path"] for file in finding["files"]}
    return [f"{path} ({split})" for split, path in by_split.items()][:2]
