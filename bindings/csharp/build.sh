#!/usr/bin/env bash
# Builds the strong-named Bitdose.dll with Mono's compiler, for a machine without the .NET SDK.
set -euo pipefail

usage="usage: $0 OUT_FOLDER [FLAG OF MCS...]
For Microsoft's .NET Framework add -sdk:4.6.1, which needs mono-devel: Mono's own library has methods that it lacks."
(($# > 0)) || { echo "$usage" >&2 && exit 2; }

here=$(dirname "$0")
release=$(sed -n 's/.*bitdose VERSION \([0-9.]*\).*/\1/p' "$here/../../CMakeLists.txt")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cat >"$work/Release.cs" <<END
using System.Reflection;
[assembly: AssemblyProduct("Bitdose"), AssemblyTitle("Bitdose")]
[assembly: AssemblyFileVersion("$release.0"), AssemblyInformationalVersion("$release")]
END

mkdir -p "$1"
mcs -target:library -unsafe -optimize -warn:4 -warnaserror -keyfile:"$here/Bitdose.snk" -out:"$1/Bitdose.dll" "${@:2}" \
    "$here"/*.cs "$work/Release.cs"
