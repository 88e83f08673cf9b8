#!/usr/bin/env bash
# Gradescope runs this once, to build the image that submissions are graded in.
set -euo pipefail
cd "${AUTOGRADER:-/autograder}/source"

python=python3
if ! $python -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update -qq
  # Ubuntu 22.04's own Python is too old, but it offers 3.11 beside that.
  $python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || python=python3.11
  apt-get install -y -qq $python $python-venv libseccomp2
fi
$python -m venv venv
venv/bin/python -m pip install --quiet ./{{ wheel }}
