"""Message definitions and type hashes, from the installed interface packages."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path


def _installed(type_name: str, suffix: str) -> Path:
    package, _, name = type_name.split("/")
    spec = find_spec(package)
    assert spec and spec.origin, f"{package} is not installed"
    prefix = Path(spec.origin).parents[4]  # of PREFIX/lib/python3.X/site-packages/PACKAGE/
    return prefix / "share" / package / "msg" / f"{name}{suffix}"


@cache
def type_hashes(type_name: str) -> dict[str, str]:
    """The REP 2011 hash of the type, and of each type that it uses."""
    entries = json.loads(_installed(type_name, ".json").read_bytes())["type_hashes"]
    return {entry["type_name"]: entry["hash_string"] for entry in entries}


def definition(type_name: str) -> bytes:
    """The type's `.msg` text, followed by those it uses, as MCAP's `ros2msg` encoding has it."""
    parts = [_installed(type_name, ".msg").read_bytes()]
    for used in type_hashes(type_name).keys() - {type_name}:
        heading = f"\n{'=' * 80}\nMSG: {used.replace('/msg/', '/')}\n"
        parts.append(heading.encode() + _installed(used, ".msg").read_bytes())
    return parts[0] + b"".join(sorted(parts[1:]))
