# shellcheck shell=bash
# Sourced by each part.
set -euo pipefail

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A parent's library path would hide each new environment's own ROS.
unset _ROS_WHEELS_BOOTSTRAP_COMPLETE AMENT_PREFIX_PATH VIRTUAL_ENV

# For downloads, which may drop a connection.
retry() { "$@" || { sleep 10 && "$@"; }; }

# Runs the demo with the given `rmdd`, outside the checkout, and checks that it wakes the driver.
check_demo() {
  (cd "$scratch" && RMDD_HOME="$scratch/home" "$1" demo --json) | python3 .ci/check_demo.py
}
