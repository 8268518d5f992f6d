# shellcheck shell=bash
# Sourced by the tests of the packages. They work in a scratch folder outside the checkout.
set -euo pipefail
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# usage: expect_pinned_hash JOB COMMAND...
expect_pinned_hash() {
    local pinned output
    pinned=$(awk -v job="$1" '$1 == job { print $3 }' "$checkout/tests/jobs/pins.txt")
    output=$("${@:2}" 2>&1) || fail "${*:2} said: $output"
    grep -qE "^dose hash +${pinned:?}" <<<"$output" || fail "expected $pinned, but ${*:2} said: $output"
    echo "${*:2} gave the pinned hash."
}

# usage: expect_host_works COMMAND...
expect_host_works() { expect_pinned_hash electron "$@" "$checkout/tests/jobs/electron.json"; }

# usage: expect_examples_agree C_PROGRAM FORTRAN_PROGRAM
expect_examples_agree() {
    local from_c from_fortran
    from_c=$("$1" | tail -n 1)
    from_fortran=$("$2" | tail -n 1)
    [[ $from_c =~ ^dose\ hash\ +[0-9a-f]{32}$ && $from_c == "$from_fortran" ]] ||
        fail "the examples ended with '$from_c' and '$from_fortran'"
    echo "Both examples gave the $from_c."
}

# usage: build_copy FOLDER [CMAKE_OPTION...]
# Copies a project of the checkout to $scratch/NAME, and builds it in $scratch/NAME/build.
build_copy() {
    local copy
    copy=$scratch/$(basename "$1")
    cp -r "$checkout/$1" "$copy"
    cmake -S "$copy" -B "$copy/build" --log-level=WARNING "${@:2}"
    cmake --build "$copy/build" --parallel "${BITDOSE_JOBS:-$(nproc)}"
}
