#!/usr/bin/env bash
# usage: archives.sh BUILD_FOLDER
# Makes the .tar.gz and the .deb, unpacks them, and runs the command line from each.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

cpack --config "$1/CPackConfig.cmake" -B "$scratch/packages" -G 'TGZ;DEB'
mkdir "$scratch/archive"
tar -xf "$scratch"/packages/bitdose-*.tar.gz -C "$scratch/archive" --strip-components=1
dpkg-deb --extract "$scratch"/packages/bitdose_*.deb "$scratch/deb"

for prefix in "$scratch/archive" "$scratch/deb/usr"; do
    expect_host_works "$prefix/bin/bitdose" run --devices cpu --out "$scratch/dose.mha"
    for file in bitdose.h bitdose.pc bitdoseConfig.cmake NOTICE {job,machine}.schema.json CLINIC.json water.json; do
        [[ $(find "$prefix" -name "$file") ]] || fail "$prefix lacks $file"
    done
    for component in eigen3 onetbb; do # one is found by its headers, and the other by its library
        grep -q "pkg:deb/.*/$component@" "$prefix/share/doc/bitdose/bitdose.cdx.json" || fail "the bill lacks $component"
        [[ -s $prefix/share/doc/bitdose/third-party/$component.txt ]] || fail "$prefix lacks the licence of $component"
    done
done
[[ -f $scratch/deb/usr/lib/systemd/system/bitdose.service ]] || fail "the .deb lacks the service's unit"

depends=$(dpkg-deb --field "$scratch"/packages/bitdose_*.deb Depends)
for library in libtbb libdcmtk libopenjp2 libopencl libcairo libarchive zlib; do
    [[ $depends == *$library* ]] || fail "the .deb does not depend on $library, but only on $depends"
done
