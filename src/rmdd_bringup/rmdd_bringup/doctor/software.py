"""Whether ROS, the models, the storage and the computer itself are fit to run."""

import os
import shutil
from collections.abc import Iterator
from pkgutil import resolve_name

from rmdd_bringup.doctor.finding import Finding
from rmdd_bringup.domains import claim_domain, wanted_domain
from rmdd_common.computer import Computer
from rmdd_common.health import OK
from rmdd_common.loopback import NETWORK_VARIABLE
from rmdd_common.params import Params
from rmdd_common.paths import home
from rmdd_drunk.params import DrunkParams
from rmdd_monitor.store.database import open_database

BRANCHES = {
    "face": "rmdd_face.branch:FaceBranch",
    "vision": "rmdd_vision.branch:VisionBranch",
    "voice": "rmdd_voice.branch:VoiceBranch",
    "drunk": "rmdd_drunk.branch:AlcoholBranch",
}

_MIN_SHARED_MIB = 64
_MIN_DISK_MIB = 512


def check_ros() -> Iterator[Finding]:
    wanted = wanted_domain()
    domain, claim = claim_domain(wanted)
    claim.close()
    try:
        from rmdd_bringup.ros.probes import echo

        middleware = echo()
    except (ImportError, RuntimeError) as error:
        remedy = "source install/setup.bash or, in a uv checkout, run `uv sync --reinstall`"
        yield Finding("ros", "fault", f"{str(error).splitlines()[0]}; {remedy}")
        return
    if middleware is None:
        yield Finding("ros", "fault", "a message was lost; bring up loopback: ip link set lo up")
    elif os.environ.get(NETWORK_VARIABLE) == "open":
        exposed = f"other computers can see and hear the cabin; unset {NETWORK_VARIABLE} to stop it"
        yield Finding("ros", "warning", f"{middleware} is open: {exposed}")
    else:
        yield Finding("ros", "ok", f"{middleware} on loopback, in domain {wanted}")
    if domain != wanted:
        yield Finding("ros", "warning", "RMDD is running, and holds its devices; stop it first")
    if (free_mib := shutil.disk_usage("/dev/shm").free >> 20) < _MIN_SHARED_MIB:
        remedy = "free some, or give the container a larger shm_size"
        yield Finding("ros", "warning", f"/dev/shm has only {free_mib} MiB for pictures; {remedy}")


def check_branch(params: Params) -> Iterator[Finding]:
    """Builds the branch, as its node would."""
    if isinstance(params, DrunkParams) and not params.model and not params.model_files():
        yield Finding("drunk", "warning", "has no sober baseline; run `rmdd drunk calibrate`")
        return
    resolve_name(BRANCHES[params.section])(params)
    names = ", ".join(path.name for path in params.model_files())
    yield Finding(params.section, "ok", f"loaded {names}")


def check_storage() -> Iterator[Finding]:
    with open_database() as database:
        damage = database.execute("PRAGMA quick_check(1)").fetchone()[0]
    free_mib = shutil.disk_usage(home()).free >> 20
    seen = f"{home()}: {free_mib / 1024:.1f} GiB free"
    if damage != "ok":
        yield Finding("storage", "warning", f"{home()}: the database is damaged; move it away")
    elif free_mib < _MIN_DISK_MIB:
        yield Finding("storage", "warning", f"{seen}; make room, or recording will stop")
    else:
        yield Finding("storage", "ok", seen)


def check_computer() -> Iterator[Finding]:
    vitals = Computer().vitals()
    if (status := vitals.status()).level != OK:
        yield Finding("computer", "warning", status.message)
    elif vitals.temperature_c is not None:
        yield Finding("computer", "ok", f"{vitals.temperature_c:.0f} °C")
