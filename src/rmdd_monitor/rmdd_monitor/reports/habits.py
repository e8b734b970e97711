"""The one or two habits most worth changing, and whether things are getting better."""

from collections.abc import Iterator
from itertools import accumulate, product

from rmdd_common.causes import CRITICAL, LEVEL_OF, NOTICE, WARNING
from rmdd_monitor.reports.tally import (
    BLOCKS,
    TOO_BLIND,
    Tally,
    excess,
    in_theme,
    per_hour,
    stands_out,
    theme_of,
)
from rmdd_monitor.wording import counted, share_text

_WEIGHTS = {NOTICE: 0.25, WARNING: 1.0, CRITICAL: 5.0}
_ALCOHOL_WEIGHT = 20.0
_LEAST_WEIGHT = 3.0  # one or two warnings are not a habit

_ADVICE = {
    "Fatigue": ("Rest before driving tired", "Stop at the first warning, and nap for 15 minutes."),
    "Distraction": ("Keep your eyes on the road", "Set up the route and the cabin before leaving."),
    "Phone": ("Put the phone away", "Stow it out of reach, and return calls when parked."),
    "Alcohol": (
        "Find out why alcohol was sensed",
        "The sensor also reacts to passengers and hand gel, so confirm with a breath test.",
    ),
    "Other": ("Keep your hands and mind on driving", "Drink and smoke at stops."),
}
_BLIND_ADVICE = "Aim and clean the camera, and keep the visor and mounts out of its view."


def habits_of(tally: Tally) -> list[tuple[str, str, str]]:
    """Each a heading, the evidence for it, and what to do."""
    weights = dict.fromkeys(_ADVICE, 0.0)
    for cause, count in tally.causes.items():
        weight = _ALCOHOL_WEIGHT if cause == "alcohol" else _WEIGHTS[LEVEL_OF.get(cause, WARNING)]
        weights[theme_of(cause)] += weight * count
    themes = sorted(weights, key=lambda theme: -weights[theme])
    habits = [
        (_ADVICE[theme][0], _evidence(tally, theme), _ADVICE[theme][1])
        for theme in themes
        if weights[theme] >= _LEAST_WEIGHT
    ]
    if tally.blind_share() > TOO_BLIND:
        unseen = f"The face was unseen for {share_text(tally.blind_share())} of the time."
        habits.insert(1, ("Stay in the camera's view", unseen, _BLIND_ADVICE))
    return habits[:2]


def trend_of(tally: Tally) -> tuple[str, str]:
    """A word for the change from the first half of the hours to the second, and its figures."""
    trips = tally.trips
    if len(trips) < 2:
        return "Too early", "needs two trips"
    ends_s = list(accumulate(trip.duration_s for trip in trips))
    cut = min(range(1, len(trips)), key=lambda index: abs(2 * ends_s[index - 1] - ends_s[-1]))
    before, after = Tally(trips[:cut]), Tally(trips[cut:])
    figures = f"{before.rate:.2f} then {after.rate:.2f} an hour"
    for half, word in ((before, "Improving"), (after, "Worsening")):
        if stands_out(half.causes.total(), half.hours, tally.causes.total(), tally.hours):
            return word, figures
    return "Unclear" if tally.causes.total() < 30 else "Steady", figures


def _evidence(tally: Tally, theme: str) -> str:
    count, critical = in_theme(tally.causes, theme), in_theme(tally.critical, theme)
    text = f"{counted(count, f'{theme.lower()} alert')}"
    text += f", {critical:,} of them critical." if critical else "."
    peaks = [part for part in _parts(tally, theme) if stands_out(*part[:2], count, tally.hours)]
    if peaks:
        inside, hours, when = max(peaks, key=lambda p: excess(p[0], p[1], count, tally.hours))
        rest = per_hour(count - inside, tally.hours - hours)
        text += f" They gather {when}: {inside / hours:.1f} an hour, against {rest:.1f} otherwise."
    return text


def _parts(tally: Tally, theme: str) -> Iterator[tuple[int, float, str]]:
    """The alerts and hours of long drives, and of each stretch of the day up to nine hours."""
    yield in_theme(tally.late_causes, theme), tally.late_hours, "after two hours' driving"
    for first, length in product(range(len(BLOCKS)), (1, 2, 3)):
        blocks = [block % len(BLOCKS) for block in range(first, first + length)]
        yield (
            sum(in_theme(tally.block_causes[block], theme) for block in blocks),
            sum(tally.block_hours[block] for block in blocks),
            f"between {BLOCKS[first][:2]}:00 and {BLOCKS[blocks[-1]][-2:]}:00",
        )
