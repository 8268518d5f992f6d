#!/usr/bin/env bash
# usage: copyleft_sources.sh BILL FOLDER
# Downloads into FOLDER the sources of what a package includes under the LGPL or the MPL. Whoever hands the package on
# must offer them too.
set -euo pipefail
mapfile -t sources < <(jq -r '.components[]
    | select(.properties[0].value == "included")
    | select(.licenses[0].expression | test("GPL|MPL") and (test(" WITH ") | not))
    | "\(.name)=\(.version)"' "$1")
downloads=$(dirname "$2")/downloads/$(basename "$2")

if ! "$(dirname "$0")/../debian_sources.sh" "$downloads" --download-only "${sources[@]}"; then
    echo "Debian keeps the sources of its newest packages only. Upgrade this system, and make the package again." >&2
    exit 1
fi
rm -rf "$2" && mkdir "$2"
for source in "${sources[@]}"; do
    version=${source#*=}
    description=$downloads/${source%=*}_${version#*:}.dsc
    cp "$description" "$2"
    sed -nE '/^Files:/,/^[^ ]/s/^ \w+ [0-9]+ //p' "$description" | xargs -I{} cp "$downloads/{}" "$2"
done
