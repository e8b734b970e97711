#!/bin/bash
# Lints docker/ and these scripts. No Docker engine is needed, and no image is built.
source .ci/common.sh

shellcheck --external-sources .ci/run .ci/*.sh docker/*.sh
retry npx --yes dockerfile-utils@0.16.3 lint docker/Dockerfile
retry uv tool run --quiet check-jsonschema@0.39.0 --builtin-schema vendor.compose-spec \
  docker/compose.yaml

# systemd wants each program and required unit to exist, and only warns of an unknown key.
printf '[Service]\nExecStart=/bin/true\n' >"$scratch/docker.service"
for unit in docker/*.service; do
  sed -E 's#^(Exec[A-Za-z]+)=/usr/bin/[a-z-]+#\1=/bin/true#' "$unit" >"$scratch/${unit##*/}"
done
systemd-analyze verify --man=no "$scratch"/rmdd*.service >"$scratch/said" 2>&1 || echo "rmdd: refused" >>"$scratch/said"
if grep rmdd "$scratch/said"; then
  exit 1
fi
echo "the systemd units are valid"
