#!/bin/bash
# Builds every package with colcon, and runs the result. The ROS wheels stand in for stock Jazzy.
source .ci/common.sh

python3 - >"$scratch/requirements.txt" <<'PYTHON'
import tomllib

with open("pyproject.toml", "rb") as file:
    declared = tomllib.load(file)
tools = [r for r in declared["build-system"]["requires"] if not r.startswith(("jax", "mediapipe"))]
print(*declared["project"]["dependencies"], *tools, sep="\n")
PYTHON
python="$scratch/ros/bin/python"
uv venv --quiet --python "${PYTHON:-python3}" "$scratch/ros"
# setuptools is Ubuntu 24.04's.
retry uv pip install --quiet --python "$python" -r "$scratch/requirements.txt" \
  colcon-bash colcon-library-path colcon-output colcon-recursive-crawl colcon-ros setuptools==68.1.2
retry uv pip install --quiet --python "$python" --no-deps "$(python3 docker/requirements.py --models)"

# From what the Dockerfile copies, which is gone before the result runs.
mkdir "$scratch/source"
cp -a config launch src "$scratch/source"
(
  cd "$scratch/source"
  AMENT_PREFIX_PATH="$scratch/ros" MAKEFLAGS="-j$(nproc)" "$python" -m colcon build \
    --base-paths src --merge-install --install-base "$scratch/install" \
    --cmake-args --no-warn-unused-cli -Wno-dev "-DPython3_EXECUTABLE=$python" \
    "-DCMAKE_PROJECT_INCLUDE=$PWD/src/rmdd_msgs/cmake/wheel_build.cmake"
)
rm -rf "$scratch/source"

export AMENT_PREFIX_PATH="$scratch/ros"
set +u
# shellcheck source=/dev/null
source "$scratch/install/local_setup.bash"
set -u
"$python" - "$scratch/install" <<'PYTHON'
import os
import sys
from pathlib import Path

from ament_index_python import get_package_share_path
from rmdd_bringup.catalogue import NODES

for name, kind in NODES.items():
    assert os.access(Path(sys.argv[1], "lib", kind.package, name), os.X_OK), name
for name in ("replay", "vehicle"):
    assert (get_package_share_path("rmdd_bringup") / "launch" / f"{name}.launch.py").is_file()
PYTHON
check_demo "$scratch/install/bin/rmdd"
