"""Runs the graph as a user would, watches it from outside, and judges what it saw."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
import yaml

from rmdd_bringup.graph import Inputs, describe
from rmdd_bringup.soak.looping import loop_media, loop_table
from rmdd_bringup.soak.samples import Sample, summarise
from rmdd_bringup.soak.stages import stages
from rmdd_bringup.usage import tree_usage
from rmdd_common.computer import Computer
from rmdd_common.errors import InputError
from rmdd_common.params import Params
from rmdd_common.paths import home
from rmdd_common.settings import Settings
from rmdd_drunk.params import DrunkParams

MAX_GROWTH_MIB = 5.0

_SAMPLES = 360  # the paper's: one each 5 s for 30 minutes
_MIN_PERIOD_S = 0.5
_MIN_SAMPLES = 6
_SPARE_S = 10.0  # looped inputs outlast the run
_MIN_RATE_SHARE = 0.95
_PACED = {"face": "face", "vision": "behavior"}


def soak(
    command: Sequence[str],
    inputs: Inputs,
    settings: Settings,
    duration_s: float,
    on_sample: Callable[[Sample], None] = lambda sample: None,
) -> dict[str, Any]:
    """`command` starts `rmdd run`. Its trip and bag go to a scratch home, which is then removed."""
    nodes = describe(inputs, settings)
    if "recorder" not in nodes:
        raise InputError(f"{settings.source}: the recorder is left out; a soak is timed by its bag")
    if (calibration := settings.get(DrunkParams).model_path()).is_file():
        settings = settings.updated({"drunk": {"model": str(calibration)}})
    with TemporaryDirectory(prefix="soak-", dir=home()) as name:
        scratch = Path(name)
        (scratch / "config.yaml").write_text(yaml.safe_dump(dict(settings.sections)))
        words = [
            *_looped(inputs, duration_s + _SPARE_S, scratch),
            f"--config={scratch / 'config.yaml'}",
            f"--record={scratch / 'bag'}",
            f"--duration={duration_s}",
            "--json",
        ]
        trip, samples = _watch([*command, *words], duration_s, scratch, on_sample)
        timed = stages(scratch / "bag", trip["duration_s"])
    result = {key: trip[key] for key in ("duration_s", "availability", "notes")}
    result |= {"alerts": len(trip["alerts"]), "stages": timed, **summarise(samples)}
    return result | {"faults": _faults(result, nodes, duration_s)}


def _looped(inputs: Inputs, duration_s: float, scratch: Path) -> list[str]:
    """The options of `rmdd run`, with each file replaced by a long copy."""
    given = [("input", inputs.video), ("audio", inputs.audio)]
    words = []
    for option, source in (*given, *(("sensors", source) for source in inputs.sensors)):
        if Path(source).is_file() and not source.startswith("/sys/"):
            loop, suffix = (loop_table, "csv") if option == "sensors" else (loop_media, "mkv")
            loop(Path(source), duration_s, copy := scratch / f"{option}.{suffix}")
            source = str(copy)
        words.append(f"--{option}={source}")
    return words


def _watch(
    command: list[str], duration_s: float, scratch: Path, on_sample: Callable[[Sample], None]
) -> tuple[dict[str, Any], list[Sample]]:
    """Until the run ends. Ctrl-C ends it early, with what has been measured."""
    samples: list[Sample] = []
    computer, start_s = Computer(), time.monotonic()
    period_s = max(duration_s / _SAMPLES, _MIN_PERIOD_S)
    result, log = scratch / "result.json", scratch / "log"
    with result.open("wb") as output, log.open("wb") as errors:
        environment = os.environ | {"RMDD_HOME": str(scratch)}
        run = subprocess.Popen(command, stdout=output, stderr=errors, env=environment)
    psutil.cpu_percent()
    try:
        while not _ends_within(run, period_s):
            time_s = time.monotonic() - start_s
            samples.append(
                Sample(time_s, tree_usage(run.pid), psutil.cpu_percent(), computer.vitals())
            )
            on_sample(samples[-1])
    except KeyboardInterrupt:
        pass
    finally:
        run.terminate()
        run.wait()
    if run.returncode:
        last = log.read_text(errors="replace").strip().rpartition("\n")[2]
        raise InputError(last.removeprefix("rmdd: ") or "the run was killed; see the system's log")
    trip = json.loads(result.read_bytes())
    # Later samples may have caught the nodes stopping.
    samples = [sample for sample in samples if sample.time_s <= trip["duration_s"]]
    if len(samples) < _MIN_SAMPLES:
        raise InputError("the run ended too soon to be measured; let it run for longer")
    return trip, samples


def _ends_within(run: "subprocess.Popen[bytes]", seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        run.wait(seconds)
    return run.returncode is not None


def _faults(result: dict[str, Any], nodes: dict[str, Params], duration_s: float) -> list[str]:
    faults = [note for note in result["notes"] if note.endswith("starting it again")]
    if result["duration_s"] < duration_s:
        faults.append(f"the run ended after {result['duration_s']:.0f} s of {duration_s:.0f} s")
    if result["growth_mib"] > MAX_GROWTH_MIB:
        faults.append(f"memory grew by {result['growth_mib']:.1f} MiB after the warm-up")
    if result["throttled"]:
        faults.append("the processor was slowed by heat or low voltage")
    for node, stage in _PACED.items():
        rate_hz = result["stages"].get(stage, {}).get("rate_hz", 0.0)
        wanted_hz = nodes[node].values()["rate_hz"] if node in nodes else 0.0
        if rate_hz < _MIN_RATE_SHARE * wanted_hz:
            faults.append(f"{node} ran at {rate_hz:.1f} Hz of {wanted_hz:.1f} Hz")
    return faults
