#!/bin/sh
# Installs what the shipped peers need: liblbfgs and LIBLINEAR from Debian, and
# SciPy and scikit-learn from conda-forge into the folder named by the argument.
set -u
status=0
skip() { echo "optbench: $1" >&2; status=1; }

packages="gcc libc6-dev pkg-config liblbfgs-dev liblbfgsb-dev liblinear-dev liblinear-tools"
if command -v apt-get >/dev/null; then
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    # shellcheck disable=SC2086 # the list is meant to be split
    dpkg -s $packages >/dev/null 2>&1 || { $sudo apt-get update && $sudo apt-get install -y $packages; } || status=1
else
    skip "no apt-get here; install a C compiler, pkg-config, liblbfgs and LIBLINEAR with this system's packages"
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
exit $status
