#!/usr/bin/env bash
# What is too slow for CI: pip's builds, a .NET Framework project and pyRadPlan. './dev thorough bindings' calls this.
# usage: thorough.sh BUILD_FOLDER PROCESSES
set -euo pipefail
build=$(realpath "$1")
export CMAKE_BUILD_PARALLEL_LEVEL=$2
cmake --build "$build" --target bitdose_clinic depth_dose_c
cd "$(dirname "$0")"
command -v dotnet >/dev/null || echo "skipped: the .NET Framework project, since dotnet is not installed"
/usr/bin/python3 -m venv --system-site-packages "$build/simpleitk"
"$build/simpleitk/bin/pip" install --quiet SimpleITK
"$build/simpleitk/bin/python" -B -m pytest --build="$build" simpleitk_test.py
/usr/bin/python3 -B -m pytest --build="$build" wheel_test.py dotnet_test.py::test_a_project_for_net_framework \
    dotnet_test.py::test_the_eclipse_example_builds_for_net_framework

# pyRadPlan needs a later NumPy than Debian's, so it has an environment of its own.
/usr/bin/python3 -m venv "$build/pyradplan"
requirement=$(sed -n 's/^pyradplan = \["\(.*\)"\]$/\1/p' ../../pyproject.toml)
"$build/pyradplan/bin/pip" install --quiet --disable-pip-version-check "$requirement" pycparser pytest
"$build/pyradplan/bin/python" -B -m pytest --build="$build" pyradplan_test.py
