#!/usr/bin/env bash
# What is too slow for CI. './dev thorough' installs the tools and calls this.
# usage: thorough.sh BUILD_FOLDER PROCESSES [CHECK...]
#
# The checks of compilers and sanitizers build only the engine, and preload it into the ordinary build's programs.
# shellcheck disable=SC2317 # the checks are called by name
set -euo pipefail
build=$(realpath "$1")
processes=$2
shift 2
cd "$(dirname "$0")/../.."

checks=(gcc_release gcc_debug clang_release clang_debug address thread arm rusticl separate bindings fetched)
(($# == 0)) || checks=("$@")
work=$build/thorough
program=$build/bin/bitdose
suites=$build/tests/reproducibility/test_reproducibility
export XDG_CACHE_HOME=$build/kernel-cache POCL_CACHE_DIR=$build/kernel-cache/pocl POCL_WORK_GROUP_SPECIALIZATION=0

# Builds a target for the current check. What follows goes to CMake.
build_variant() {
    cmake -S . -B "$work/$check" -G Ninja --log-level=WARNING -DBITDOSE_WITH_MPI=OFF "${@:2}"
    cmake --build "$work/$check" --parallel "$processes" --target "$1"
    engine=$(realpath "$work/$check/lib/api/libbitdose.so")
}

pins_on_each_target() {
    local target
    for target in portable scalar avx2 avx512 neon; do
        if [[ $("$program" devices --devices cpu --cpu-target "$target" 2>&1) == *"processor lacks"* ]]; then
            echo "skipped: this processor lacks $target"
        else
            tests/jobs/check-pins.sh "$program" --devices cpu --cpu-target "$target"
        fi
    done
}

pins_with_compiler() {
    build_variant bitdose -DCMAKE_C_COMPILER="$1" -DCMAKE_CXX_COMPILER="$2" -DCMAKE_BUILD_TYPE="$3" -DCMAKE_CXX_FLAGS_DEBUG=-g1
    export BITDOSE_LAUNCHER="env LD_PRELOAD=$engine"
    [[ $($BITDOSE_LAUNCHER LD_TRACE_LOADED_OBJECTS=1 "$program") != *"$build/lib/api/"* ]]
    pins_on_each_target
    tests/jobs/check-pins.sh "$program" --devices opencl
}

check_gcc_debug() { pins_with_compiler gcc g++ Debug; }
check_clang_release() { pins_with_compiler clang clang++ Release; }
check_clang_debug() { pins_with_compiler clang clang++ Debug; }

# The ordinary build, with more random jobs, and PoCL's code for one work-group size.
check_gcc_release() {
    pins_on_each_target
    POCL_WORK_GROUP_SPECIALIZATION=1 tests/jobs/check-pins.sh "$program" --devices opencl --work-group 48
    BITDOSE_EFFORT=5 "$suites" --run_test=random_jobs
}

build_sanitized() {
    build_variant bitdose -DCMAKE_CXX_COMPILER=g++ -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_CXX_FLAGS="-O1 -g1 -fsanitize=$1 -fno-sanitize-recover=all"
    tests/jobs/check-pins.sh "$program" --devices opencl # so that PoCL's compiler need not run under a sanitizer
}

# Takes the runtime, another library to preload, and the test program's arguments. The runtimes cannot cope with the
# most random layouts of memory.
run_sanitized() {
    setarch -R env LD_PRELOAD="$(g++ -print-file-name="$1") $2 $engine" "$suites" --catch_system_errors=no "${@:3}"
}

check_address() {
    # oneTBB's flow graph casts each task that it has just destroyed, which the vptr check would report.
    build_sanitized "address,undefined,float-cast-overflow -fno-sanitize=vptr"
    printf 'leak:%s\n' libpocl libLLVM libclang >"$work/leaks"
    # PoCL's compiler gives threads signal stacks of its own, which the sanitizer would try to free.
    ASAN_OPTIONS=use_sigaltstack=0 LSAN_OPTIONS=suppressions=$work/leaks run_sanitized libasan.so ""
}

check_thread() {
    build_sanitized thread
    g++ -std=c++20 -O1 -shared -fPIC tests/reproducibility/tbb_handovers.cpp -o "$work/tbb_handovers.so" -ltbb
    echo called_from_lib:libtbb.so >"$work/races"
    TSAN_OPTIONS=suppressions=$work/races run_sanitized libtsan.so "$work/tbb_handovers.so" \
        --run_test=load --run_test=pins/hold_on_the_cpu_and_opencl_together
}

# Unpacks Debian's packages, with all that they depend on, into a folder, which leaves the system as it is. Takes the
# folder, a pattern for the packages to leave out, and the packages. apt_options says where they are from.
unpack_packages() {
    local apt=$1.apt package
    mkdir -p "$apt/lists/partial" "$apt/archives/partial"
    : >"$apt/status"
    local options=(-q -o Dir::State::Lists="$apt/lists" -o Dir::State::Status="$apt/status" -o Dir::Cache="$apt"
        -o Debug::NoLocking=1 "${apt_options[@]}")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install -y --download-only --no-install-recommends "${@:3}"
    for package in "$apt"/archives/*.deb; do
        [[ ${package##*/} =~ ^($2)_ ]] || dpkg-deb -x "$package" "$1.new"
    done
    mv "$1.new" "$1"
}

check_arm() {
    local root=$work/arm64 apt_options=(-o APT::Architecture=arm64 -o APT::Architectures=arm64)
    # The cross compiler has its own C headers.
    [[ -d $root ]] || unpack_packages "$root" 'libc6-dev|linux-libc-dev' \
        libtbb-dev ocl-icd-opencl-dev libdcmtk-dev libopenjp2-7-dev libfmt-dev libxxhash-dev zlib1g-dev \
        libcairo2-dev libeigen3-dev libarchive-dev
    local libraries=$root/usr/lib/aarch64-linux-gnu:$root/lib/aarch64-linux-gnu
    build_variant bitdose_cli -DBITDOSE_BUILD_SERVICE=OFF -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
        -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ \
        -DCMAKE_PREFIX_PATH="$root/usr" -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath-link,$libraries"
    export BITDOSE_LAUNCHER="qemu-aarch64 -L $root -E LD_LIBRARY_PATH=$libraries"
    tests/jobs/check-pins.sh "$work/arm/bin/bitdose" --devices cpu --cpu-target neon
    tests/jobs/check-pins.sh "$work/arm/bin/bitdose" --devices cpu --cpu-target scalar
}

# Debian 12's Rusticl is too early, so this is Debian 13's, which needs its own C library.
check_rusticl() {
    local root=$work/mesa apt_options=(-o Dir::Etc::SourceList="$work/trixie.list" -o Dir::Etc::SourceParts=-)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/debian trixie main" \
        >"$work/trixie.list"
    [[ -d $root ]] || unpack_packages "$root" '' mesa-opencl-icd
    ln -sfn llvm-19/lib "$root/usr/lib/lib" # where it looks for Clang's headers
    local libraries=$root/usr/lib/x86_64-linux-gnu
    export OCL_ICD_VENDORS=$root/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=llvmpipe
    export BITDOSE_LAUNCHER="$libraries/ld-linux-x86-64.so.2 --library-path $libraries:$root/usr/lib/llvm-19/lib"
    tests/jobs/check-pins.sh "$program" --devices llvmpipe
}

# Everything, file by file: in its folder's unit, a file may lean on another's includes unnoticed.
check_separate() {
    build_variant all -DBITDOSE_UNITY=OFF -DBITDOSE_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS=-O0
}

check_bindings() { tests/bindings/thorough.sh "$build" "$processes"; }

check_fetched() { BITDOSE_JOBS=$processes tests/packaging/fetched.sh; }

mkdir -p "$work"
cmake --build "$build" --parallel "$processes" --target test_reproducibility
status=0
for check in "${checks[@]}"; do
    # Errors end a subshell only where nothing tests its status.
    set +e
    (set -e && "check_$check") &>"$work/$check.log"
    # shellcheck disable=SC2181
    if (($? == 0)); then outcome=passed; else outcome="FAILED: see $work/$check.log" status=1; fi
    printf '%-14s %s\n' "$check" "$outcome"
    grep '^skipped' "$work/$check.log" | sort -u | sed 's/^/               /'
done
exit "$status"
