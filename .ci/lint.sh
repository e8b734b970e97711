#!/bin/bash
# Style, types and the direction of imports. Each runs, whichever fails.
source .ci/common.sh

status=0
uv run ruff check || status=1
uv run ruff format --check || status=1
uv run mypy || status=1
uv run lint-imports --no-cache || status=1
exit $status
