#!/usr/bin/env bash
# Gradescope runs this once, to build the image that submissions are graded in.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}/source"

if ! python3 -m pip --version >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip libseccomp2
fi
# The image's own Python is older than annlab needs, so uv finds or fetches the teacher's version.
python3 -m pip install --quiet --target tools uv
tools/bin/uv venv --quiet --python {{ python }} venv
tools/bin/uv pip install --quiet --no-cache --compile-bytecode --python venv ./{{ wheel }}
