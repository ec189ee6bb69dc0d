#!/bin/sh
# Usage: scripts/setup.sh [dev]. Installs the locked driver into .venv; with `dev`, the test tools too.
set -eu
python=${PYTHON:-python3}

fail() {
    echo "Error: $1" >&2
    exit 2
}

if ! .venv/bin/python -m pip --version >/dev/null 2>&1; then
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null ||
        fail "serdemark needs Python 3.11 or later, and '$python' is older or missing.
Install a newer one and name it, as in: make run PYTHON=python3.12"
    "$python" -c 'import ensurepip, venv' 2>/dev/null ||
        fail "'$python' cannot make a virtual environment.
On Debian or Ubuntu, run: sudo apt install python3-venv"
    "$python" -m venv --clear .venv
fi
echo "Installing the driver into .venv" >&2
.venv/bin/python -m pip install --quiet --disable-pip-version-check --no-compile \
    --constraint "$(dirname "$0")/../requirements.lock" -e ".${1:+[$1]}"
