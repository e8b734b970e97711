#!/bin/bash
# On stock Jazzy: makes .venv-ros, which adds RMDD's Python libraries to those from apt.
# Arguments name extras, such as thermal.
set -euo pipefail
cd "$(dirname "$0")/.."

python3 -m venv --system-site-packages .venv-ros
python3 docker/requirements.py "$@" | .venv-ros/bin/pip install -r /dev/stdin
# Its own dependencies are jax and a second OpenCV, which RMDD does not use.
python3 docker/requirements.py --models | .venv-ros/bin/pip install --no-deps -r /dev/stdin
