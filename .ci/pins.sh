#!/bin/bash
# Each requirement has a wheel for the Pi: aarch64, and Ubuntu 24.04's Python and C library.
source .ci/common.sh

for_pi() {
  retry uv pip compile --quiet --no-config --no-header --no-annotate \
    --python-platform aarch64-manylinux_2_39 --python-version 3.12 "$scratch/wanted.txt" "$@"
}

python3 docker/requirements.py >"$scratch/wanted.txt"
for_pi --only-binary :all: | tee "$scratch/resolved.txt" | paste -s -d ' '
grep -q '^numpy==1\.' "$scratch/resolved.txt" # apt's cv_bridge is built against NumPy 1

python3 docker/requirements.py --models >"$scratch/wanted.txt"
for_pi --only-binary :all: --no-deps

# Its GPIO libraries are compiled as they are installed.
python3 docker/requirements.py thermal >"$scratch/wanted.txt"
for_pi | grep mlx90640
