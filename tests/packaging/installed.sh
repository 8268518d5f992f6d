#!/usr/bin/env bash
# usage: installed.sh BUILD_FOLDER
# Installs, moves the prefix, and builds against it with find_package and with pkg-config.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
prefix=$scratch/moved

cmake --install "$1" --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$prefix"
if grep -rIlF -e "$checkout" -e "$scratch" "$prefix"; then fail "these files hold a path of the build"; fi

find "$prefix/include" -name '*.h' -exec \
    cc -std=c99 -pedantic-errors -Wall -Wextra -Wstrict-prototypes -Werror -fsyntax-only -I"$prefix/include" {} +

build_copy tests/packaging/host -DCMAKE_PREFIX_PATH="$prefix"
expect_host_works "$scratch/host/build/job_hash"

build_copy examples/c -DCMAKE_PREFIX_PATH="$prefix"
build_copy examples/fortran -DCMAKE_PREFIX_PATH="$prefix"
expect_examples_agree "$scratch/c/build/depth_dose_c" "$scratch/fortran/build/depth_dose_fortran"

PKG_CONFIG_PATH=$(find "$prefix" -name pkgconfig)
export PKG_CONFIG_PATH
read -ra flags <<<"$(pkg-config --cflags --libs bitdose-clinic)"
cc "$scratch/host/job_hash.c" "${flags[@]}" -Wl,-rpath,"$(pkg-config --variable=libdir bitdose)" -o "$scratch/job_hash"
expect_host_works "$scratch/job_hash"
