#!/usr/bin/env bash
# usage: assemble.sh BUILD_FOLDER PLATFORM TREE
# Leaves an unpacked wheel for PLATFORM, such as linux_x86_64, in TREE. It holds what 'pip wheel' would put there, but
# takes the program and the libraries from a CMake build that has been made.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

pip wheel --quiet --no-deps --no-build-isolation --config-settings={wheel.cmake=false,wheel.platlib=true} \
    --wheel-dir "$work" "$checkout"
wheel unpack --dest "$work" "$work/$(wheel tags --remove --platform-tag "$2" "$work"/*.whl)" >/dev/null
rm -rf "$3"
mv "$work"/bitdose-*/ "$3"
cmake --install "$1" --component python --strip --prefix "$(realpath "$3")" >/dev/null
