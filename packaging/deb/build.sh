#!/usr/bin/env bash
# usage: build.sh BUILD_FOLDER FOLDER
# Makes the .deb and the .tar.gz in FOLDER from a CMake build that has been made. They leave out bitdose-mpi, which is a
# component of its own, so that they need no MPI.
set -euo pipefail
build=$(realpath "$1")

mkdir -p "$2"
rm -rf "$2"/bitdose{_*.deb,-*.tar.gz} "$2/_CPack_Packages"
cpack --config "$build/CPackConfig.cmake" -B "$2" -G 'DEB;TGZ' -D "CPACK_INSTALL_CMAKE_PROJECTS=$build;bitdose;Unspecified;/"
find "$2/_CPack_Packages" -name bitdose.cdx.json -exec "$(dirname "$0")/../materials/check_bill.py" {} +
rm -rf "$2/_CPack_Packages"
