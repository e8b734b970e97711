#!/bin/bash
# Runs a command with ROS and RMDD on its paths.
set -e
# shellcheck source=/dev/null
source /opt/rmdd/install/setup.bash
exec "$@"
