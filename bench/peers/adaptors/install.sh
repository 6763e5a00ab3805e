#!/bin/sh
# Installs what the shipped peers need: the libraries in C, C++ and R from Debian, and
# those in Python from conda-forge into the folder named by the argument.
set -u
status=0
skip() { echo "optbench: $1" >&2; status=1; }

packages="gcc libc6-dev pkg-config liblbfgs-dev liblbfgsb-dev liblinear-dev liblinear-tools"
packages="$packages g++ libeigen3-dev liblbfgspp-dev libarmadillo-dev libopenblas-dev r-cran-glmnet"
if command -v apt-get >/dev/null; then
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    # shellcheck disable=SC2086 # the list is meant to be split
    dpkg -s $packages >/dev/null 2>&1 || { $sudo apt-get update && $sudo apt-get install -y --no-install-recommends $packages; } || status=1
else
    skip "no apt-get here; install the likes of $packages with this system's packages"
fi

if "${OPTBENCH_PYTHON:-$1/bin/python}" -c 'import scipy, sklearn' 2>/dev/null; then
    :
elif [ -n "${OPTBENCH_PYTHON:-}" ]; then
    skip "OPTBENCH_PYTHON names a Python without SciPy and scikit-learn; install them there, or unset it"
elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge python scipy scikit-learn || status=1
else
    skip "no micromamba, mamba or conda here; install one, or set OPTBENCH_PYTHON to a Python with SciPy and scikit-learn"
fi

# conda-forge builds glum for few versions of Python, so it has an environment of its own.
if ! "$1-glum/bin/python" -c 'import glum' 2>/dev/null && conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$1-glum" --override-channels --channel conda-forge python=3.11 glum || status=1
fi
exit $status
