#!/usr/bin/env bash
# Computes each job in this folder with a given program, and compares it with pins.txt.
set -euo pipefail
export LC_ALL=C

usage="usage: $0 PROGRAM [FLAG...]
The flags go to 'PROGRAM run'. BITDOSE_LAUNCHER, such as 'wine' or 'qemu-aarch64 -L FOLDER', goes before it.
Standard output is what was found, in the form of pins.txt. The status is 0 if that is what is pinned, 1 if it is not,
and 2 if a job could not be computed."
(($#)) || { echo "$usage" >&2 && exit 2; }

folder=$(dirname "$0")
read -ra launcher <<<"${BITDOSE_LAUNCHER:-}"
out=$(mktemp -d)
trap 'rm -rf "$out"' EXIT

recorded() { sed -nE "s/.*\"$1\": *\"?([0-9a-f]+).*/\1/p" "$out/dose.record.json" | head -n 1; }

voxel_checksum() { sed '1,/^ElementDataFile/d' "$out/$1" | cksum | cut -d ' ' -f 1; }

status=0
for job in "$folder"/*.json; do
    if ! "${launcher[@]}" "$1" run "$job" --out "$out/dose.mha" "${@:2}" 2>"$out/log"; then
        cat "$out/log" >&2
        exit 2
    fi
    name=$(basename "$job" .json)
    found="$name $(recorded physics_version) $(recorded dose_hash) $(voxel_checksum dose.mha) $(voxel_checksum dose.sigma.mha)"
    echo "$found"
    if ! grep -qxF "$found" "$folder/pins.txt"; then
        echo "DIFFERS from the pin: $(grep "^$name " "$folder/pins.txt")" >&2
        status=1
    fi
done
((status)) || echo "Every job gave its pinned bits." >&2
exit "$status"
