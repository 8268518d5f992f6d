#!/usr/bin/env bash
# usage: build.sh FOLDER
# Cross-builds bitdose for 64-bit Windows, and packs a zip, a wheel and a NuGet package in FOLDER. FOLDER/install is the
# zip, unpacked.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
checkout=$(realpath "$here/../..")
materials=$checkout/packaging/materials
folder=$(realpath -m "$1")
build=$folder/bitdose
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# What the three files hold of others' work, as arguments of write_bill.py. pixman's source has no folder debian.
list_bundled() {
    local sources=("$folder"/sources/*/debian)
    bundled=(--source "${sources[@]%/debian}" --package gcc-mingw-w64-base libcli11-dev libeigen3-dev libpixman-1-0
        libz-mingw-w64-dev nlohmann-json3-dev opencl-{c,clhpp}-headers)
}

compile() {
    "$checkout/bindings/csharp/build.sh" "$folder/assembly" -sdk:4.6.1
    cmake -S "$checkout" -B "$build" -G Ninja --toolchain "$here/mingw.cmake" --log-level=WARNING --no-warn-unused-cli \
        -DCMAKE_FIND_ROOT_PATH="$folder/prefix" -DCMAKE_PREFIX_PATH=/ -DBITDOSE_BUILD_SERVICE=ON -DBITDOSE_WITH_MPI=OFF \
        -DBITDOSE_ASSEMBLY="$folder/assembly/Bitdose.dll" -DBITDOSE_BUNDLED="$(IFS=';' && echo "${bundled[*]}")"
    cmake --build "$build" --parallel "${BITDOSE_JOBS:-$(nproc)}"
}

pack_zip() {
    (cd "$folder" && cpack --config "$build/CPackConfig.cmake")
    unzip -q "$folder"/bitdose-*.zip -d "$work/zip"
    mv "$work"/zip/* "$folder/install"
}

pack_wheel() {
    "$checkout/packaging/wheel/assemble.sh" "$build" win_amd64 "$work/wheel"
    "$materials/write_bill.py" "$work/wheel" --build "$build" "${bundled[@]}"
    wheel pack --dest-dir "$folder" "$work/wheel"
}

pack_nuget() {
    if command -v dotnet >/dev/null; then
        "$checkout/bindings/csharp/pack.sh" "$folder" win-x64="$folder/install"
    else
        echo "No NuGet package was made: that needs the .NET 8 SDK's dotnet on PATH." >&2
    fi
}

"$here/dependencies.sh" "$folder"
list_bundled
compile
rm -rf "$folder/install" "$folder"/*.{zip,whl,nupkg}
pack_zip
pack_wheel
pack_nuget
bills=("$folder/install/share/doc/bitdose/bitdose.cdx.json" "$work"/wheel/*.dist-info/sboms/bitdose.cdx.json)
"$materials/check_bill.py" "${bills[@]}"
"$materials/copyleft_sources.sh" "${bills[0]}" "$folder/windows-sources"
git -C "$checkout" archive --prefix bitdose/ --output "$folder/windows-sources/bitdose.tar.gz" HEAD
