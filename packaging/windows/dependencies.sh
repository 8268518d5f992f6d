#!/usr/bin/env bash
# usage: dependencies.sh FOLDER
# Cross-builds, from Debian's source packages, the static libraries that bitdose needs, into FOLDER/prefix.
# Remove FOLDER to take up newer packages.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
folder=$(realpath -m "$1")
prefix=$folder/prefix
jobs=${BITDOSE_JOBS:-$(nproc)}

# Keeps apt's index of sources in the folder, so that the system's settings stay as they are.
fetch_sources() {
    local state=$folder/sources/apt
    local options=(-q -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state")
    mkdir -p "$state/lists/partial"
    # shellcheck disable=SC2016 # the fields are apt's
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' 'Origin: Debian' |
        sort -u >"$state/sources.list"
    if [[ ! -s $state/sources.list ]]; then
        echo "apt knows no Debian archive. The Windows build needs Debian, after apt-get update." >&2
        return 1
    fi
    apt-get "${options[@]}" update
    (cd "$folder/sources" && apt-get "${options[@]}" source fmtlib gdcm onetbb xxhash)
}

# usage: cross_build NAME SOURCE TARGET [CMAKE_OPTION...]
cross_build() {
    cmake -S "$2" -B "$folder/$1" -G Ninja --toolchain "$here/mingw.cmake" --log-level=WARNING -Wno-dev \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O1 -DNDEBUG -w" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DBUILD_SHARED_LIBS=OFF --no-warn-unused-cli "${@:4}"
    cmake --build "$folder/$1" --parallel "$jobs" --target "$3"
}

# oneTBB's _export.h is replaced by an empty TBB_EXPORT, or each DLL that holds it would export its functions.
build_onetbb() {
    cross_build onetbb "$folder"/sources/onetbb-*/ install -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF \
        -DTBB_ENABLE_IPO=OFF -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON \
        -DCMAKE_CXX_FLAGS="-D__TBB_detail__export_H -DTBB_EXPORT="
}

build_fmt() {
    cross_build fmt "$folder"/sources/fmtlib-*/ install -DFMT_TEST=OFF -DFMT_DOC=OFF
}

build_xxhash() {
    cross_build xxhash "$folder"/sources/xxhash-*/cmake_unofficial install -DXXHASH_BUILD_XXHSUM=OFF
}

# GDCM's own install would build its network library too. libgdcmMSFF.a is a linker script, which brings along the
# libraries that it needs, as a shared library would.
build_gdcm() {
    cross_build gdcm "$folder"/sources/gdcm-*/ gdcmMSFF -DCMAKE_PROJECT_GDCM_INCLUDE="$here/trim_gdcm.cmake" \
        -DGDCM_BUILD_DOCBOOK_MANPAGES=OFF
    find "$folder"/sources/gdcm-*/Source "$folder/gdcm/Source" \( -name 'gdcm*.h' -o -name 'gdcm*.txx' \) \
        -exec cp -p -t "$prefix/include" {} +
    cp -p "$folder"/gdcm/bin/libgdcm{Common,DSED}.a "$prefix/lib"
    echo "GROUP($(printf '"%s" ' "$folder"/gdcm/bin/libgdcm*.a) -lrpcrt4 -lws2_32)" >"$prefix/lib/libgdcmMSFF.a"
}

copy_header_libraries() {
    cp -rp /usr/include/{CL,CLI,nlohmann} "$prefix/include"
    cp -rp /usr/share/cmake/{CLI11,nlohmann_json} "$prefix/share/cmake"
}

# An import library that loads OpenCL.dll at the first call, since a PC without a GPU driver has none.
build_opencl_imports() {
    {
        printf 'LIBRARY OpenCL.dll\nEXPORTS\n'
        grep -oE '^cl[A-Z][A-Za-z0-9]+' /usr/include/CL/cl.h | sort -u
    } >"$folder/OpenCL.def"
    (cd "$prefix/lib" && x86_64-w64-mingw32-dlltool --input-def "$folder/OpenCL.def" --output-delaylib libOpenCL.a)
}

collect_licences() {
    local package licences=$prefix/share/licences
    mkdir -p "$licences"
    for package in fmtlib gdcm onetbb xxhash; do
        cp "$folder/sources/$package"-*/debian/copyright "$licences/$package.txt"
    done
    for package in gcc-mingw-w64-base libcli11-dev mingw-w64-common nlohmann-json3-dev opencl-clhpp-headers; do
        cp "/usr/share/doc/$package/copyright" "$licences/$package.txt"
    done
}

mkdir -p "$prefix"/{done,include,lib,share/cmake}
for step in fetch_sources build_{onetbb,fmt,xxhash,gdcm,opencl_imports} copy_header_libraries collect_licences; do
    [[ -e $prefix/done/$step ]] || "$step"
    touch "$prefix/done/$step"
done
