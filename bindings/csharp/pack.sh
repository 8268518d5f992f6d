#!/usr/bin/env bash
# Makes the NuGet package. Needs the .NET 8 SDK, and no feed.
set -euo pipefail

usage="usage: $0 OUT_FOLDER RUNTIME=FOLDER...
RUNTIME is such as linux-x64 or win-x64. FOLDER holds that runtime's two libraries, at any depth: a build folder, or an
installed prefix, whose third-party licences are then packed too."
(($# > 1)) || { echo "$usage" >&2 && exit 2; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for pair in "${@:2}"; do
    [[ $pair == ?*=?* ]] || { echo "$usage" >&2 && exit 2; }
    runtime=${pair%%=*} folder=${pair#*=} extension=so
    [[ $runtime != win* ]] || extension=dll
    for name in "libbitdose.$extension" "libbitdose_clinic.$extension"; do
        library=$(find "$folder/" -name "$name" -printf '%d %p\n' | sort -n | sed -n '1s/^[0-9]* //p')
        [[ $library ]] || { echo "$folder has no $name" >&2 && exit 2; }
        install -D -m 644 "$library" "$work/native/runtimes/$runtime/native/$name"
    done
    if [[ -d $folder/share/doc/bitdose/third-party ]]; then
        mkdir -p "$work/native/licences"
        cp -rL "$folder/share/doc/bitdose/third-party" "$work/native/licences/$runtime"
        cp "$folder/share/doc/bitdose/bitdose.cdx.json" "$work/native/licences/$runtime"
    fi
done

dotnet pack "$(dirname "$0")/Bitdose.csproj" --nologo --disable-build-servers --source "$work" \
    --artifacts-path "$work/artifacts" --output "$1" "-p:NativeFiles=$work/native"
