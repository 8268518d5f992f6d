#!/usr/bin/env bash
# usage: windows.sh FOLDER
# Tests under Wine the zip that packaging/windows/build.sh has left in FOLDER.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
folder=$(realpath "$1")
prefix=$folder/unzipped
program=$prefix/bin/bitdose.exe

no_extras="mscoree,mshtml,winemenubuilder.exe=d"
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEPATH=$prefix/bin WINEDLLOVERRIDES="$no_extras;opencl=d"
export LC_ALL=C.UTF-8 BITDOSE_LAUNCHER=wine

unzip_package() {
    unzip -q "$folder"/bitdose-*.zip -d "$scratch"
    rm -rf "$prefix"
    mv "$scratch"/bitdose-* "$prefix"
}

# usage: check_dll NAME HEADER...
check_dll() {
    local tables exported declared
    tables=$(x86_64-w64-mingw32-objdump --private-headers "$prefix/bin/$1")
    exported=$(sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' <<<"$tables" | sort)
    declared=$(sed -nE 's/^BITDOSE_API [^(]* (\w+)\(.*/\1/p' "${@:2}" | sort)
    diff <(echo "${declared:?}") <(echo "$exported") || fail "$1 does not export just what its headers declare"
    if grep 'DLL Name' <<<"$tables" | grep -viE '(kernel32|msvcrt|ws2_32|libbitdose)\.dll'; then
        fail "$1 needs these to load"
    fi
}

check_cpu_targets() {
    local target
    for target in portable scalar avx2 $(grep -qw avx512vl /proc/cpuinfo && echo avx512); do
        echo "$target, without OpenCL.dll"
        "$checkout/tests/jobs/check-pins.sh" "$program" --cpu-target "$target"
    done
    if wine "$program" selftest --devices opencl; then fail "OpenCL.dll was to be out of reach"; fi
}

# Wine's OpenCL.dll passes each call on to this machine's drivers.
check_opencl() {
    WINEDLLOVERRIDES=$no_extras expect_host_works \
        wine "$program" run --devices cpu,opencl --every-device --out "$scratch/dose.mha"
}

# Names outside every ANSI code page, files that are replaced, and a wildcard that no shell has expanded.
check_files() (
    mkdir "$scratch/доза 線量" && cd "$scratch/доза 線量"
    cp "$checkout/tests/jobs/electron.json" é線.json
    for part in 1 2; do wine "$program" run é線.json --part $part/2 --out "線$part.part" --checkpoint 線.state; done
    for _ in written replaced; do expect_pinned_hash electron wine "$program" merge '*.part' --out ..\\"${PWD##*/}"\\線.mha; done
    wine "$program" verify 線.record.json
    [[ $(echo *) == "é線.json 線.mha 線.record.json 線.sigma.mha 線1.part 線2.part" ]] || fail "the folder holds" ./*
)

check_hosts() {
    cmake -S "$checkout/tests/packaging/windows" -B "$folder/hosts" -G Ninja --log-level=WARNING \
        -DCMAKE_TOOLCHAIN_FILE="$checkout/packaging/windows/mingw.cmake" -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH=/
    cmake --build "$folder/hosts" --parallel "${BITDOSE_JOBS:-$(nproc)}"
    expect_host_works wine "$folder/hosts/host/job_hash.exe"
    wine "$folder/hosts/unload.exe" || fail "a host could not unload the engine"
    wine "$folder/hosts/test_clinic.exe"
}

check_nuget_package() {
    local package library
    package=$(compgen -G "$folder/*.nupkg") || { echo "Skipped: there is no NuGet package." && return; }
    for library in libbitdose.dll libbitdose_clinic.dll; do
        unzip -p "$package" "runtimes/win-x64/native/$library" | cmp - "$folder/install/bin/$library"
    done
}

unzip_package
check_nuget_package
check_dll libbitdose.dll "$prefix"/include/bitdose/*.h
check_dll libbitdose_clinic.dll "$prefix"/include/bitdose/clinic/*.h
check_cpu_targets
check_opencl
check_files
check_hosts
echo "The Windows build passed under Wine."
