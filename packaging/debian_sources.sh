#!/usr/bin/env bash
# usage: debian_sources.sh FOLDER ARGUMENT...
# Runs 'apt-get source ARGUMENT...' in FOLDER. apt's index of sources is kept in FOLDER/apt, so that the system's
# settings stay as they are.
set -euo pipefail
folder=$(realpath -m "$1")
state=$folder/apt
options=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$state/lists"
    -o "Dir::Cache=$state")

mkdir -p "$state/lists/partial"
# shellcheck disable=SC2016 # the fields are apt's
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' 'Origin: Debian' |
    sort -u >"$state/sources.list"
if [[ ! -s $state/sources.list ]]; then
    echo "apt knows no Debian archive. This package is made on Debian, after apt-get update." >&2
    exit 1
fi
apt-get "${options[@]}" update
cd "$folder"
apt-get "${options[@]}" source "${@:2}"
