#!/bin/bash
# A plain pip user's two installs, each into a new environment outside the checkout.
source .ci/common.sh

check_install() {
  echo "--- pip install $1"
  python3 -m venv --clear "$scratch/user"
  (cd "$scratch" && retry user/bin/pip install -qq --no-compile "$1")
  if "$scratch/user/bin/pip" list 2>/dev/null | grep -E '^(jax|mediapipe|opencv-(contrib-)?python) '; then
    echo "these are not needed, and the second OpenCV overwrites the first"
    return 1
  fi
  check_demo "$scratch/user/bin/rmdd"
}

retry uv build --quiet --out-dir "$scratch/dist"
check_install "$scratch"/dist/*.whl
check_install "git+file://$PWD"
