#!/usr/bin/env bash
# usage: windows.sh FOLDER LINUX_PROGRAM [CHECK...]
# Tests under Wine the packages that packaging/windows/build.sh has left in FOLDER, against a bitdose built for Linux.
# Names of its checks, such as service, may follow.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
folder=$(realpath "$1")
linux_program=$(realpath "$2")
prefix=$scratch/bitdose
program=$prefix/bin/bitdose.exe
release=$("$linux_program" --version | grep -oE '[0-9]+\.[0-9]+\.[0-9]+' | head -n 1)

no_extras="mscoree,mshtml,winemenubuilder.exe=d"
export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES="$no_extras;opencl=d"
export LC_ALL=C.UTF-8 BITDOSE_LAUNCHER=wine

# Wine's own processes stay for all the checks. Else they would start anew for each command, and hold its pipes open.
start_wine() {
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill; rm -rf "$scratch"' EXIT
    { wineserver --wait && wineserver --persistent && wine wineboot; } </dev/null >/dev/null 2>&1 ||
        fail "Wine did not start in $WINEPREFIX"
}

unzip_package() {
    unzip -q "$folder"/bitdose-*.zip -d "$scratch"
    mv "$scratch"/bitdose-* "$prefix"
}

# usage: expect_exports NAME HEADER...
expect_exports() {
    local exported importable declared
    exported=$(x86_64-w64-mingw32-objdump --private-headers "$prefix/bin/lib$1.dll" |
        sed -n '/Name Pointer\] Table/,/^$/s/^\t\[.*\] //p' | sort)
    importable=$(llvm-nm-14 "$prefix/lib/$1.lib" | sed -n 's/.* __imp_//p' | sort)
    declared=$(sed -nE 's/^BITDOSE_API [^(]* (\w+)\(.*/\1/p' "${@:2}" | sort)
    diff <(echo "${declared:?}") <(echo "$exported") || fail "lib$1.dll does not export just what its headers declare"
    diff <(echo "$declared") <(echo "$importable") || fail "$1.lib does not hold just what its headers declare"
}

check_linkage() {
    expect_exports bitdose "$prefix"/include/bitdose/*.h
    expect_exports bitdose_clinic "$prefix"/include/bitdose/clinic/*.h
    local of_windows="advapi32|bcrypt|crypt32|gdi32|iphlpapi|kernel32|msvcrt|ncrypt|netapi32|user32|ws2_32"
    if x86_64-w64-mingw32-objdump --private-headers "$prefix"/bin/{lib*.dll,*.exe} | grep 'DLL Name' |
        grep -viE " ($of_windows|libbitdose|libbitdose_clinic)\.dll"; then
        fail "the files need these to load"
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

# A VMAT plan on a small CT, whose patient is named in Cyrillic. Linux's build must get the same bits from its record.
check_clinic() (
    mkdir "$scratch/clinic" && cd "$scratch/clinic"
    PYTHONPATH=$checkout/examples/qa /usr/bin/python3 -B - <<'EOF'
import pathlib, pydicom, make_case
make_case.make_case(pathlib.Path("case"), None, pixel_mm=8, slice_mm=16)
for path in pathlib.Path("case").rglob("*.dcm"):
    dataset = pydicom.dcmread(path)
    dataset.SpecificCharacterSet, dataset.PatientName = "ISO_IR 144", "Иванов"
    dataset.save_as(path)
EOF
    echo '{"phantom": {"ct": "case/CT", "voxel_mm": 8}, "histories": 20000,
        "source": {"plan": "case/RP.dcm", "machine": "varian-millennium"}}' >plan.json
    wine "$program" run plan.json --devices cpu --out dose.dcm
    "$linux_program" verify dose.record.json --devices cpu
    "$linux_program" run plan.json --devices cpu --seed 2 --out other.mha
    wine "$program" convert other.mha other.3ddose
    wine "$program" compare dose.dcm other.mha --pass-rate 1 >windows.txt
    "$linux_program" compare dose.dcm other.mha --pass-rate 1 | diff --strip-trailing-cr - windows.txt
    for kind in png svg; do wine "$program" plot dose.dcm other.3ddose --ct case/CT --out slices.$kind; done
    [[ $(file slices.png) == *"PNG image"* ]] || fail "slices.png is no picture"
    grep -q glyph slices.svg || fail "slices.svg has no lettering"
    wine "$program" qa case --machine varian-millennium --dose none --histories 20000 --devices cpu --out check
    pdftotext check/report.pdf - | grep Иванов >/dev/null || fail "the PDF lacks the patient's name"
    grep -q Иванов check/report.html || fail "the report lacks the patient's name"
    "$linux_program" verify check/dose.record.json --devices cpu
)

# A path that MinGW's library would mistake for one on the present drive.
check_network_path() {
    mkdir -p "$WINEPREFIX/dosdevices/unc/planning"
    ln -sfn "$scratch" "$WINEPREFIX/dosdevices/unc/planning/scratch"
    [[ $(wine "$program" run "$checkout/tests/jobs/electron.json" --out '\\planning\scratch\dose.mha' 2>&1) == \
        *"//planning/scratch/dose.mha: is a network path"* ]] || fail "a network path was not refused by name"
}

# usage: build_project SOURCE BUILD TOOLCHAIN
build_project() {
    cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING --toolchain "$3" -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH=/
    cmake --build "$2" --parallel "${BITDOSE_JOBS:-$(nproc)}"
}

# usage: expect_version_resource FILE
expect_version_resource() {
    wine "$scratch/hosts/file_version.exe" "$prefix/bin/$1" FileVersion ProductVersion OriginalFilename |
        diff --strip-trailing-cr - <(printf '%s\n' "$release".0{,} "$release"{,} "$1") || fail "$1 has no version $release"
}

check_hosts() (
    export WINEPATH=$prefix/bin
    build_project "$checkout/tests/packaging/windows" "$scratch/hosts" "$checkout/packaging/windows/mingw.cmake"
    expect_host_works wine "$scratch/hosts/host/job_hash.exe"
    wine "$scratch/hosts/unload.exe" || fail "a host could not unload the engine"
    wine "$scratch/hosts/ending_threads.exe" "$checkout/tests/jobs/electron.json" || fail "a host's threads could not end"
    wine "$scratch/hosts/test_clinic.exe"
    for file in libbitdose.dll libbitdose_clinic.dll bitdose.exe; do expect_version_resource $file; done
)

check_microsoft_hosts() (
    cp -r "$checkout/tests/packaging/windows/microsoft" "$scratch" && cd "$scratch/microsoft"
    CMAKE_BUILD_TYPE=Release build_project . build "$PWD/clang-cl.cmake"
    cp "$checkout/tests/jobs/electron.json" job.json
    for host in build/host_{c,cpp}.exe; do
        local hash
        hash=$(WINEPATH=$prefix/bin wine "$host") || fail "$host said: $hash"
        expect_pinned_hash electron echo "dose hash $hash"
    done
    # Microsoft's windows.h also makes a macro of "small".
    for language in c c++; do
        x86_64-w64-mingw32-gcc-posix -x $language -fsyntax-only -Wall -Wextra -Wpedantic -Werror -I "$prefix/include" \
            -include windows.h -Dsmall=char -include bitdose/bitdose.h -include bitdose/clinic.h /dev/null
    done
)

# Those left out need Linux's permissions or limit on a file's size, a browser, a package from PyPI, or a mode without
# rights of the group, which is how Wine shows those of the administrators.
check_service() {
    printf '#!/bin/sh\nexec wine %q "$@"\n' "$program" >"$scratch/launch" && chmod +x "$scratch/launch"
    BITDOSE=$scratch/launch BITDOSE_STOP_SIGNAL=SIGINT PYTHONPATH=$checkout/examples/qa:$checkout/tests/support:$checkout/tests/service \
        /usr/bin/python3 -B -m pytest -p no:cacheprovider -q -rs --basetemp "$scratch/service" \
        -k "not (full_disk or browser or pynetdicom or unreadable or first_login)" "$checkout"/tests/{service,packaging/windows/service_test.py}
}

# Under Wine 8, Python does not start if one of its standard streams is a file.
wine_on_pipes() { true | wine "$@" 2>&1 | cat; }

# In a virtual environment of conda-forge's Python for Windows. Python 3.12 needs a function that Wine 8 lacks.
check_wheel() (
    if ! command -v micromamba >/dev/null; then
        echo "Skipped: the wheel, since a Python for Windows comes through micromamba." && return
    fi
    [[ -e $folder/python/python.exe ]] ||
        micromamba create --quiet --yes --platform win-64 --prefix "$folder/python" --channel conda-forge python=3.11
    mkdir "$scratch/wheel" && cd "$scratch/wheel"
    pip download --quiet --disable-pip-version-check --platform win_amd64 --python-version 3.11 --only-binary :all: \
        --dest wheels "$folder"/bitdose-*.whl 'numpy<2'
    wine_on_pipes "$folder/python/python.exe" -m venv venv
    wine_on_pipes venv/Scripts/pip.exe install --quiet --no-compile --no-index --find-links wheels bitdose
    /usr/bin/python3 -B "$checkout/examples/qa/make_case.py" case --bitdose "$linux_program"
    wine_on_pipes venv/Scripts/python.exe "$checkout/tests/packaging/windows/try_wheel.py"
    "$linux_program" verify by-module/dose.record.json --devices cpu
    expect_host_works wine_on_pipes venv/Scripts/bitdose.exe run --out dose.mha
)

check_assemblies() {
    local package library
    sn -v "$prefix/bin/Bitdose.dll" | grep 'is strongnamed' || fail "Bitdose.dll has no strong name"
    package=$(compgen -G "$folder/*.nupkg") || { echo "Skipped: there is no NuGet package." && return; }
    for library in libbitdose.dll libbitdose_clinic.dll; do
        unzip -p "$package" "runtimes/win-x64/native/$library" | cmp - "$prefix/bin/$library"
    done
    unzip -p "$package" licences/win-x64/bitdose.cdx.json | cmp - "$prefix/share/doc/bitdose/bitdose.cdx.json"
}

checks=("${@:3}")
((${#checks[@]})) ||
    checks=(linkage assemblies cpu_targets opencl files network_path clinic hosts microsoft_hosts service wheel)
unzip_package
start_wine
for check in "${checks[@]}"; do
    echo "Checking: $check"
    "check_$check"
done
echo "The Windows packages passed under Wine."
