"""A result as titled tables, for the terminal and the page alike."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import isnan
from typing import Any

from rmdd_eval.fusion.methods import METHODS

_FIGURES = {
    "accuracy": "Acc.",
    "recall": "Recall",
    "specificity": "Spec.",
    "balanced_accuracy": "Bal. acc.",
    "macro_f1": "Macro-F1",
    "roc_auc": "ROC-AUC",
    "average_precision": "AP",
}
_SYMBOLS = {
    "phone_reliability": "ρ",
    "object_threshold": "Phone ≥",
    "object_memory_s": "Memory, s",
    "behavior_threshold": "τ_b",
    "max_boost": "λ_max",
    "face_weight": "w_F",
    "voice_weight": "w_V",
    "alert_threshold": "τ_alert",
}


@dataclass(frozen=True)
class Layout:
    key: str
    title: str
    note: str
    header: list[str]
    rows: list[list[Any]]


def span_text(interval: list[float]) -> str:
    return "-" if isnan(interval[0]) else f"{interval[0]:.3f} to {interval[1]:.3f}"


def layouts(result: Mapping[str, Any]) -> Iterator[Layout]:
    yield Layout(
        "methods",
        "Methods (the paper's Table 6)",
        "Pooled over held-out clips. The interval is the balanced accuracy's, from a bootstrap "
        "over participants.",
        ["Method", *_FIGURES.values(), "95% interval"],
        [
            [METHODS[key].title, *_figures(row), span_text(row["intervals"]["balanced_accuracy"])]
            for key, row in result["methods"].items()
        ],
    )
    if result["events"]:
        yield _events(result["events"])
    counts = result["windows"]
    yield Layout(
        "modalities",
        "Modalities (Table 3)",
        "Behaviour, face and voice, with the configured parameters, on the clips that they cover. "
        f"Of {counts['all']:,} windows, {counts['voiced']:,} had speech, {counts['angry']:,} "
        f"sounded angry, and objects boosted {counts['boosted']:,} in the held-out folds.",
        ["Branches", "Coverage", "Clips", *_FIGURES.values()],
        [[k, r["coverage"], r["clips"], *_figures(r)] for k, r in result["modalities"].items()],
    )
    yield _participants(result["participants"])
    yield Layout(
        "voice_caps",
        "Voice caps (Table 5)",
        "The configured parameters with other values of w_V. From τ_alert up, voice could alert "
        "alone, which the live graph refuses.",
        ["w_V", *_FIGURES.values()],
        [[cap, *_figures(row)] for cap, row in result["voice_caps"].items()],
    )
    for role, methods in result["roles"].items():
        yield Layout(
            role,
            f"{role.capitalize()} clips",
            f"{methods['hrg_bfv']['clips']} clips that no search saw, and no table above counts.",
            ["Method", *_FIGURES.values()],
            [[METHODS[key].title, *_figures(row)] for key, row in methods.items()],
        )
    yield Layout(
        "folds",
        "Parameters of each fold",
        "Complete HRG-BFV. The last row is from all participants, and is in parameters.yaml.",
        ["Left out", "BA_o", *_SYMBOLS.values()],
        [
            [name, fold["object_balanced_accuracy"], *(fold["parameters"][k] for k in _SYMBOLS)]
            for name, fold in [*result["folds"].items(), ("(nobody)", result["chosen"])]
        ],
    )
    wrong = [clip for clip in result["clips"] if clip["alerted"]["hrg_bfv"] != clip["dangerous"]]
    if wrong:
        yield Layout(
            "errors",
            "Clips that complete HRG-BFV got wrong",
            "The score is the highest τ_alert at which the clip would have a warning.",
            ["Clip", "Participant", "Condition", "Fault", "Score"],
            [
                [
                    *(clip["path"], clip["subject"], "B{b} F{f} V{v}".format_map(clip)),
                    *("missed" if clip["dangerous"] else "false alarm", clip["score"]),
                ]
                for clip in wrong
            ],
        )


def _figures(row: Mapping[str, Any]) -> list[float]:
    return [row[name] for name in _FIGURES]


def _events(events: Mapping[str, Any]) -> Layout:
    first = next(iter(events.values()))
    return Layout(
        "events",
        "Timed labels",
        f"{first['duration_s']:.0f} s of {first['clips']} held-out clips, with {first['events']} "
        f"events, of which {first['due_warnings']} need a warning.",
        ["Method", "False warnings", "An hour", "Event recall", "Warned in time", "Delay, s"],
        [
            [
                *(METHODS[key].title, row["false_warnings"], row["false_warnings_per_hour"]),
                *(row["recall"], row["warned_in_time"], row["mean_delay_s"]),
            ]
            for key, row in events.items()
        ],
    )


def _participants(participants: Mapping[str, Any]) -> Layout:
    counts = {"clips": "Clips", "dangerous": "Dangerous", "missed": "Missed"}
    columns = counts | {"false_alarms": "False alarms"}
    columns |= {name: _FIGURES[name] for name in ("accuracy", "balanced_accuracy", "macro_f1")}
    return Layout(
        "participants",
        "Participants (Table 4)",
        "Complete HRG-BFV, held out; the last column is with the configured parameters. A "
        "participant with one class has no balanced accuracy.",
        ["Participant", *columns.values(), "Untuned acc."],
        [
            [name, *(rows["hrg_bfv"][key] for key in columns), rows["configured"]["accuracy"]]
            for name, rows in participants.items()
        ],
    )
