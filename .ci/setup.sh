#!/bin/bash
# Installs the system's packages, uv, and the project with the extras that its tests use.
source .ci/common.sh

export DEBIAN_FRONTEND=noninteractive
retry apt-get update -qq
retry apt-get install -qq --no-install-recommends --no-upgrade \
  cmake ffmpeg fonts-dejavu-core g++ git iproute2 libdbus-1-3 libegl1 libfontconfig1 libgl1 \
  libglib2.0-0 libportaudio2 libxkbcommon0 make shellcheck strace systemd >/dev/null
command -v npx >/dev/null || retry apt-get install -qq --no-install-recommends npm >/dev/null
if ! uv --version 2>/dev/null; then
  python3 -m venv /opt/uv
  retry /opt/uv/bin/pip install --quiet uv
  ln -sf /opt/uv/bin/uv /usr/local/bin/uv
fi

retry uv run rmdd --version
# pip, unlike uv, takes torch from a wheel on disk where it has been told of one.
retry uv pip install --quiet pip
retry .venv/bin/python -m pip install -qq --no-compile \
  torch==2.14.1 torchvision==0.29.1 "numpy<2" "protobuf<5"
retry uv pip install --quiet -r pyproject.toml --extra fleet --extra study --extra train
# A second `uv run` must leave ROS in place.
uv run python -c "import rclpy, rmdd_msgs.msg, torch, torchvision"
