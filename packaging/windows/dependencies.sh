#!/usr/bin/env bash
# usage: dependencies.sh FOLDER
# Cross-builds, from Debian's source packages, the static libraries that bitdose needs, into FOLDER/prefix.
# Remove FOLDER to take up newer packages.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
folder=$(realpath -m "$1")
prefix=$folder/prefix
jobs=${BITDOSE_JOBS:-$(nproc)}

fetch_sources() {
    local release
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    "$here/../debian_sources.sh" "$folder/sources" cairo dcmtk fmtlib gmp gnutls28 libarchive libmicrohttpd libpng1.6 \
        "libsodium/$release" nettle onetbb openjpeg2 sqlite3 xxhash
    "$here/../debian_sources.sh" "$folder/sources" --tar-only pixman
    tar -xf "$folder"/sources/pixman_*.orig.tar.gz -C "$folder/sources"
}

# usage: cross_build NAME SOURCE TARGET [CMAKE_OPTION...]
cross_build() {
    cmake -S "$2" -B "$folder/$1" -G Ninja --toolchain "$here/mingw.cmake" --log-level=WARNING -Wno-dev \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O1 -DNDEBUG -w" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DBUILD_SHARED_LIBS=OFF --no-warn-unused-cli "${@:4}"
    cmake --build "$folder/$1" --parallel "$jobs" --target "$3"
}

# usage: cross_configure NAME [OPTION...]
cross_configure() (
    mkdir -p "$folder/$1" && cd "$folder/$1"
    sh "$folder/sources/$1"-*/configure --quiet --host=x86_64-w64-mingw32 --prefix="$prefix" --disable-shared \
        --disable-dependency-tracking CC=x86_64-w64-mingw32-gcc-posix CFLAGS="-O1 -w" CPPFLAGS="-I$prefix/include" \
        LDFLAGS="-L$prefix/lib" PKG_CONFIG_LIBDIR="$prefix/lib/pkgconfig" "${@:2}"
)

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

# DCMTK's own install would build all its libraries. Its dictionary, which dcmnet needs, is built in. Its arith.h, the
# properties of floating point, is that of Linux on this processor. libofstd.a is a linker script, which brings
# along the libraries that the others need, as shared libraries would.
build_dcmtk() {
    local sources=("$folder"/sources/dcmtk-*/) built=$folder/dcmtk
    install -D -t "$built/config/include/dcmtk/config" /usr/include/dcmtk/config/arith.h
    cross_build dcmtk "${sources[0]}" ofstd -DCMAKE_PROJECT_DCMTK_INCLUDE="$here/trim_dcmtk.cmake" \
        -DDCMTK_MODULES="ofstd;oflog;dcmdata;dcmimgle;dcmimage;dcmjpeg;dcmjpls;dcmnet" -DBUILD_APPS=OFF -DCMAKE_CXX_STANDARD=17 \
        -DDCMTK_WITH_{DOXYGEN,ICONV,ICU,OPENJPEG,OPENSSL,PNG,SNDFILE,TIFF,XML,ZLIB}=OFF -DDCMTK_NO_TRY_RUN=ON \
        -DDCMTK_DEFAULT_DICT=builtin -DDCMTK_USE_DCMDICTPATH=OFF -DCMAKE_INSTALL_DATADIC=share
    cmake --build "$built" --parallel "$jobs" --target oflog dcmdata dcmjpeg ijg8 ijg12 ijg16 dcmjpls dcmtkcharls dcmnet
    cp -rp {"${sources[0]}"/{ofstd,oflog,dcmdata,dcmimgle,dcmjpeg,dcmjpls,dcmnet},"$built/config"}/include/dcmtk "$prefix/include"
    install -D -t "$prefix/share/dcmtk" "${sources[0]}/dcmdata/data/dicom.dic"
    cp -p "$built"/lib/lib{dcmdata,dcmjpeg,dcmjpls,dcmnet,oflog}.a "$prefix/lib"
    echo "GROUP($(printf '"%s" ' "$built"/lib/*.a) -liphlpapi -lnetapi32 -lws2_32)" >"$prefix/lib/libofstd.a"
}

build_openjpeg() {
    cross_build openjpeg "$folder"/sources/openjpeg2-*/ install -DBUILD_CODEC=OFF -DOPJ_USE_THREAD=OFF
}

# Only the static library, so that no DLL needs zlib1.dll.
copy_zlib() {
    cp -p /usr/x86_64-w64-mingw32/include/{zconf,zlib}.h "$prefix/include"
    cp -p /usr/x86_64-w64-mingw32/lib/libz.a "$prefix/lib"
}

build_libpng() {
    cross_build libpng "$folder"/sources/libpng1.6-*/ install -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH=/ \
        -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF -DPNG_HARDWARE_OPTIMIZATIONS=OFF
}

# Only for uncompressed ZIP files, so without its compressors and its cryptography.
build_libarchive() {
    cross_build libarchive "$folder"/sources/libarchive-*/ archive_static \
        -DENABLE_{ACL,BZip2,CAT,CNG,CPIO,EXPAT,ICONV,LIBB2,LIBXML2,LZ4,LZMA}=OFF \
        -DENABLE_{OPENSSL,PCREPOSIX,TAR,TEST,WERROR,XATTR,ZLIB,ZSTD}=OFF
    cp -p "$folder"/sources/libarchive-*/libarchive/archive{,_entry}.h "$prefix/include"
    cp -p "$folder"/libarchive/libarchive/libarchive*.a "$prefix/lib/libarchive.a"
}

build_pixman() {
    cross_configure pixman --disable-{mmx,sse2,ssse3,openmp,gtk,libpng}
    make --silent -C "$folder/pixman/pixman" -j "$jobs" install
}

# Windows supplies the fonts. Cairo's DllMain, which sets up its locks, becomes that of the DLL that holds it.
# libcairo.a is a linker script, as libofstd.a is.
build_cairo() {
    find "$folder"/sources/cairo-*/ -exec touch --date=2020-01-01 {} + # or Debian's patches call for Automake
    cross_configure cairo --disable-{fc,ft,gobject,interpreter,ps,script,trace,xcb,xlib} --enable-{pdf,png,svg,win32} \
        pixman_CFLAGS="-I$prefix/include/pixman-1" pixman_LIBS=-lpixman-1 png_REQUIRES=libpng16 \
        png_CFLAGS="-I$prefix/include" png_LIBS=-lpng16
    make --silent -C "$folder/cairo/src" -j "$jobs" install-cairoincludeHEADERS install-nodist_cairoincludeHEADERS \
        libcairo.la
    echo "GROUP($(printf '"%s" ' "$folder/cairo/src/.libs/libcairo.a" "$prefix"/lib/lib{pixman-1,png16,z}.a)" \
        "-lgdi32 -lmsimg32 -lssp)" >"$prefix/lib/libcairo.a"
}

# Debian's source is not the amalgamation, which is made first.
build_sqlite() (
    local sources=("$folder"/sources/sqlite3-*/)
    mkdir -p "$folder/sqlite" && cd "$folder/sqlite"
    make --silent -f "${sources[0]}/Makefile.linux-gcc" TOP="${sources[0]}" BCC=gcc sqlite3.c
    x86_64-w64-mingw32-gcc-posix -c -O1 -w -DSQLITE_OMIT_LOAD_EXTENSION sqlite3.c
    x86_64-w64-mingw32-ar rcs "$prefix/lib/libsqlite3.a" sqlite3.o
    cp -p sqlite3.h "$prefix/include"
)

build_libsodium() {
    autoreconf --install "$folder"/sources/libsodium-*/
    cross_configure libsodium --enable-minimal --disable-{asm,ssp}
    make --silent -C "$folder/libsodium/src" -j "$jobs" install
}

build_gmp() {
    autoreconf --force --install "$folder"/sources/gmp-*/
    cross_configure gmp --disable-assembly CC_FOR_BUILD=gcc
    make --silent -C "$folder/gmp" -j "$jobs" install
}

build_nettle() {
    cross_configure nettle --disable-{assembler,documentation,fat,openssl} CC_FOR_BUILD=gcc
    make --silent -C "$folder/nettle" -j "$jobs" install-here
}

# For the page's TLS alone.
build_gnutls() {
    AUTOPOINT=true GTKDOCIZE=true autoreconf --install "$folder"/sources/gnutls28-*/
    cross_configure gnutls28 --with-included-{libtasn1,unistring} --without-{brotli,idn,p11-kit,tpm,tpm2,zlib,zstd} \
        --disable-{cxx,doc,gcc-warnings,gost,guile,hardware-acceleration,libdane,nls,tests,tools} \
        --disable-{anon,srp}-authentication
    make --silent -C "$folder/gnutls28/gl" -j "$jobs"
    make --silent -C "$folder/gnutls28/lib" -j "$jobs" install
}

# libmicrohttpd.a is a linker script, as libofstd.a is.
build_libmicrohttpd() {
    local tls=("$prefix"/lib/lib{gnutls,hogweed,nettle,gmp}.a) system=(-l{bcrypt,crypt32,ncrypt,secur32,ws2_32})
    find "$folder"/sources/libmicrohttpd-*/ -exec touch --date=2020-01-01 {} +
    cross_configure libmicrohttpd --enable-https --disable-{bauth,curl,dauth,doc,examples,httpupgrade,postprocessor} \
        CPPFLAGS="-I$prefix/include -DGNUTLS_INTERNAL_BUILD" LIBS="-lgnutls -lhogweed -lnettle -lgmp ${system[*]}"
    make --silent -C "$folder/libmicrohttpd/src/microhttpd" -j "$jobs" libmicrohttpd.la
    cp -p "$folder"/sources/libmicrohttpd-*/src/include/microhttpd.h "$prefix/include"
    echo "GROUP($(printf '"%s" ' "$folder/libmicrohttpd/src/microhttpd/.libs/libmicrohttpd.a" "${tls[@]}") ${system[*]})" \
        >"$prefix/lib/libmicrohttpd.a"
}

copy_header_libraries() {
    cp -rp /usr/include/{CL,CLI,eigen3,nlohmann} "$prefix/include"
    cp -rp /usr/share/eigen3 "$prefix/share"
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

mkdir -p "$prefix"/{done,include,lib,share/cmake}
for step in fetch_sources copy_zlib build_{dcmtk,openjpeg,onetbb,fmt,xxhash,libarchive,libpng,pixman,cairo,opencl_imports} \
    build_{sqlite,libsodium,gmp,nettle,gnutls,libmicrohttpd} copy_header_libraries; do
    [[ -e $prefix/done/$step ]] || "$step"
    touch "$prefix/done/$step"
done
