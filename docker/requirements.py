"""Prints what pip must add to stock Jazzy: pyproject.toml's dependencies, less those from apt.

Arguments name extras. `--models` prints instead the wheel that is wanted for its model files alone.
"""

import sys
import tomllib
from pathlib import Path

FROM_APT = "; platform_machine == 'x86_64'"


def requirements(words: list[str]) -> list[str]:
    declared = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())
    if words == ["--models"]:
        return [line for line in declared["build-system"]["requires"] if "mediapipe" in line]
    project = declared["project"]
    extras = [line for extra in words for line in project["optional-dependencies"][extra]]
    return [line for line in project["dependencies"] if not line.endswith(FROM_APT)] + extras


if __name__ == "__main__":
    print(*requirements(sys.argv[1:]), sep="\n")
