#!/usr/bin/env bash
# usage: build.sh BUILD_FOLDER FOLDER
# Makes the manylinux wheel in FOLDER from a CMake build that has been made, with the sources that must go with it.
set -euo pipefail
shopt -s inherit_errexit
here=$(dirname "$(realpath "$0")")
build=$(realpath "$1")
folder=$(realpath -m "$2")
libraries=$folder/libraries
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Leaves in $work/tree the unpacked wheel, with the libraries that it needs under names of their own.
graft_libraries() {
    "$here/assemble.sh" "$build" "linux_$(uname -m)" "$work/plain"
    wheel pack --dest-dir "$work" "$work/plain"
    LD_LIBRARY_PATH=$libraries/lib auditwheel repair --plat "manylinux_2_35_$(uname -m)" --zip-compression-level 0 \
        --wheel-dir "$work/repaired" "$work"/*.whl
    wheel unpack --dest "$work/repaired" "$work"/repaired/*.whl
    mv "$work"/repaired/bitdose-*/ "$work/tree"
}

add_fonts() {
    install -D -m 644 -t "$work/tree/bitdose/lib/bitdose-fonts" "$here/fonts.conf" \
        /usr/share/fonts/truetype/dejavu/DejaVuSans{,-Bold}.ttf
}

add_bill_of_materials() {
    local graft name packages=(fonts-dejavu-core)
    for graft in "$work"/tree/bitdose.libs/*; do
        name=$(basename "$graft" | sed -E 's/-[0-9a-f]{8}\././')
        [[ -e $libraries/lib/$name ]] || packages+=("$(dpkg-query --search "*/$(cc -print-multiarch)/$name" | cut -d: -f1)")
    done
    rm -f "$work"/tree/*.dist-info/sboms/auditwheel.cdx.json # it has no licences, and only a part of the components
    "$here/../materials/write_bill.py" "$work/tree" --build "$build" --package "${packages[@]}" \
        --source "$libraries"/sources/*-*/
    "$here/../materials/check_bill.py" "$work"/tree/*.dist-info/sboms/bitdose.cdx.json
}

"$here/libraries.sh" "$libraries"
graft_libraries
add_fonts
add_bill_of_materials
"$here/../materials/copyleft_sources.sh" "$work"/tree/*.dist-info/sboms/bitdose.cdx.json "$folder/wheel-sources"
rm -f "$folder"/bitdose-*manylinux*.whl
wheel pack --dest-dir "$folder" "$work/tree"
