#!/usr/bin/env bash
# Builds the examples with FetchContent, from the checkout's last commit. That compiles both libraries again.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

build_copy tests/packaging/fetch -DREPOSITORY="file://$checkout" -DCOMMIT="$(git -C "$checkout" rev-parse HEAD)"
expect_host_works "$scratch/fetch/build/job_hash"
expect_examples_agree "$scratch"/fetch/build/{c/depth_dose_c,fortran/depth_dose_fortran}
