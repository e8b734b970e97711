#!/bin/bash
# The README's test command.
source .ci/common.sh

uv run pytest
