#!/usr/bin/env bash
# usage: libraries.sh FOLDER
# Builds, from Debian's source packages, leaner copies of some of Debian's libraries, into FOLDER/lib. Each has the
# binary interface of Debian's, so the wheel takes the objects of an ordinary build. Remove FOLDER to take up newer ones.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
folder=$(realpath -m "$1")
sources=$folder/sources
jobs=${BITDOSE_JOBS:-$(nproc)}

fetch_sources() {
    "$here/../debian_sources.sh" "$sources" cairo fontconfig libarchive libxml2
    find "$sources"/*/ -exec touch --no-dereference --date=2020-01-01 {} + # or Debian's patches call for Automake
}

# usage: build_with_cmake NAME TARGET [OPTION...]
build_with_cmake() {
    cmake -S "$sources/$1"-*/ -B "$folder/$1" -G Ninja --log-level=WARNING -Wno-dev -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C_FLAGS_RELEASE="-O1 -w" "${@:3}"
    cmake --build "$folder/$1" --parallel "$jobs" --target "$2"
}

# usage: configure NAME [OPTION...]
configure() (
    mkdir -p "$folder/$1" && cd "$folder/$1"
    sh "$sources/$1"-*/configure --quiet --disable-static --disable-dependency-tracking "${@:2}"
)

# DCMTK links it. Debian's brings ICU, of 33 MB.
build_libxml2() {
    build_with_cmake libxml2 LibXml2 -DCMAKE_SHARED_LINKER_FLAGS="-Wl,--version-script=$(echo "$sources"/libxml2-*/libxml2.syms)" \
        -DLIBXML2_WITH_{C14N,CATALOG,DEBUG,DOCB,FTP,HTML,HTTP,ICU,LZMA,MODULES,PATTERN,PROGRAMS,PYTHON,READER}=OFF \
        -DLIBXML2_WITH_{SCHEMAS,SCHEMATRON,TESTS,WRITER,XINCLUDE,XPATH,XPTR,ZLIB}=OFF
    cp -L "$folder/libxml2/libxml2.so" "$folder/lib/libxml2.so.2"
}

# Debian's needs Expat, which auditwheel expects of every system, though a small one lacks it.
build_fontconfig() {
    configure fontconfig --prefix=/usr --sysconfdir=/etc --disable-{docs,nls} --enable-libxml2 CFLAGS="-O1 -w"
    make --silent -C "$folder/fontconfig/fc-case"
    make --silent -C "$folder/fontconfig/fc-lang"
    make --silent -C "$folder/fontconfig/src" -j "$jobs"
    cp -L "$folder/fontconfig/src/.libs/libfontconfig.so.1" "$folder/lib"
}

# Debian's needs X11, which auditwheel expects too.
build_cairo() {
    configure cairo --disable-{gobject,interpreter,ps,script,trace,xcb,xlib} --enable-{fc,ft,pdf,png,svg} CFLAGS="-O2 -w"
    make --silent -C "$folder/cairo/src" -j "$jobs" libcairo.la
    cp -L "$folder/cairo/src/.libs/libcairo.so.2" "$folder/lib"
}

# Only for ZIP files. Debian's brings five more libraries, and its arc4random_buf needs glibc 2.36.
build_libarchive() {
    # Its own function of that name would clash with the declaration in stdlib.h.
    sed -i 's/\barc4random_buf\b/own_random_buf/' "$sources"/libarchive-*/libarchive/archive_random.c
    build_with_cmake libarchive archive -DHAVE_ARC4RANDOM_BUF=OFF \
        -DENABLE_{ACL,BZip2,CAT,CPIO,EXPAT,LIBB2,LIBXML2,LZ4,LZMA,OPENSSL,PCREPOSIX,TAR,TEST,WERROR,XATTR,ZSTD}=OFF
    cp -L "$folder/libarchive/libarchive/libarchive.so" "$folder/lib/libarchive.so.13"
}

build_no_tcp_wrappers() {
    cc -shared -fPIC -Wl,-soname,libwrap.so.0 "$here/no_tcp_wrappers.c" -o "$folder/lib/libwrap.so.0"
}

mkdir -p "$folder"/{done,lib}
for step in fetch_sources build_{libxml2,fontconfig,cairo,libarchive,no_tcp_wrappers}; do
    [[ -e $folder/done/$step ]] || "$step"
    touch "$folder/done/$step"
done
