# shellcheck shell=bash
# Sourced by the trials of a package in a bare Debian root, which take the packages' folder as their argument.
# A root is kept there as an archive, and each trial unpacks a copy of its own. So it stays bare.
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
packages=$(realpath "$1")
root=$scratch/root
service=
trap '[[ -z $service ]] || kill "$service"; rm -rf --one-file-system "$scratch"' EXIT
cd "$scratch" || exit

# /proc is mounted for the command alone, and the command keeps the process ID.
enter_root=(env -i PATH=/venv/bin:/usr/sbin:/usr/bin HOME=/root DEBIAN_FRONTEND=noninteractive
    unshare --mount-proc --root="$root")
in_root() { "${enter_root[@]}" "$@"; }

apt_in_root() {
    in_root apt-get -qq --no-install-recommends "$@" >"$scratch/apt.log" 2>&1 || fail "apt-get $*: $(<"$scratch/apt.log")"
}

make_minbase_root() {
    local release mirror
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016 # the field is apt's
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Created-By: Packages' "Codename: $release" 'Component: main')
    debootstrap --variant=minbase "$release" "$root" "${mirror%%$'\n'*}" >/dev/null
}

make_python_root() {
    unpack_root minbase
    apt_in_root update
    apt_in_root install python3-venv
    in_root python3 -m venv /venv
}

# usage: unpack_root minbase|python
unpack_root() {
    local archive=$packages/$1-root.tar
    if [[ -e $archive ]]; then
        mkdir "$root" && tar --numeric-owner -xf "$archive" -C "$root"
    else
        echo "Making the root '$1', once."
        "make_$1_root"
        in_root apt-get clean
        tar --numeric-owner -cf "$archive.part" -C "$root" . && mv "$archive.part" "$archive"
    fi
}

# usage: make_plan_in_root PROGRAM
# A coarse VMAT case in /case, whose patient's name needs iconv. PROGRAM computes its planned dose, outside the root.
make_plan_in_root() {
    PYTHONPATH=$checkout/examples/qa /usr/bin/python3 -B - "$1" "$root/case" <<'PYTHON'
import pathlib, sys, pydicom, make_case
program, folder = map(pathlib.Path, sys.argv[1:])
make_case.make_case(folder, make_case.Planner(program, voxel_mm=8), pixel_mm=8, slice_mm=8)
for path in folder.rglob("*.dcm"):
    dataset = pydicom.dcmread(path)
    dataset.SpecificCharacterSet, dataset.PatientName = "ISO_IR 144", "Иванов"
    dataset.save_as(path)
PYTHON
    cp "$checkout/tests/jobs/electron.json" "$root"
}
check_flags=(--machine varian-millennium --uncertainty 1.5 --devices cpu)

# usage: expect_report FOLDER
expect_report() {
    [[ $(jq -r .verdict "$1/report.json") == pass ]] || fail "the plan did not pass: $(jq .reasons "$1/report.json")"
    [[ $(pdftotext "$1/report.pdf" -) == *Иванов* ]] || fail "the PDF lacks the patient's name"
    [[ $(pdffonts "$1/report.pdf") == *DejaVuSans-Bold* ]] || fail "the PDF is not lettered in DejaVu Sans"
}

check_commands() {
    expect_pinned_hash electron in_root bitdose run /electron.json --out /dose.mha
    in_root bitdose run /electron.json --out /matrix.npz 2>said.txt || fail "run said: $(<said.txt)"
    in_root bitdose verify /matrix.record.json >said.txt 2>&1 || fail "verify said: $(<said.txt)"
    in_root bitdose qa /case "${check_flags[@]}" --out /check >said.txt 2>&1 || fail "qa said: $(<said.txt)"
    if grep -iE 'fontconfig|dictionary|\.so' said.txt; then fail "a library complained"; fi
    expect_report "$root/check"

    cp "$root/dose.mha" "$root/dosf.mha"
    for name in dose dosf; do in_root bitdose plot /$name.mha --out /$name.png; done
    ! cmp -s "$root"/dos{e,f}.png || fail "a picture does not show its dose's name"
}

# usage: await WHAT COMMAND...
await() {
    for _ in {1..3000}; do
        if "${@:2}"; then return; fi
        kill -0 "$service" || break
        sleep 0.2
    done
    fail "$1 did not come. The service said: $(<service.log)"
}

# usage: check_service DATA_FOLDER COMMAND...
# The command starts a service in the root, on free ports. It is sent the case by DICOM, and then stopped.
check_service() {
    local data=$root$1 page dicom_port
    "${enter_root[@]}" "${@:2}" 2>service.log &
    service=$!
    await "the page" grep -qs 'the page is at' service.log
    page=$(sed -n 's/.*the page is at //p' service.log)
    dicom_port=$(sed -nE 's/.*DICOM: .* port ([0-9]+).*/\1/p' service.log)
    [[ $(ss -Hltnp | awk "/pid=$service,/"' { sub(/:.*/, "", $4); print $4 }' | xargs) == "127.0.0.1 127.0.0.1" ]] ||
        fail "the service does not listen on just two ports of the loopback address"
    [[ $(curl --silent --location --noproxy '*' --cacert "$root/certificate.pem" "$page") == *'<form'* ]] ||
        fail "$page has no login form"

    storescu --call BITDOSE --scan-directories --recurse 127.0.0.1 "$dicom_port" "$root/case"
    await "the report" test -e "$data/checks/1/report.json" -a -e "$data/checks/1/report.pdf"
    kill "$service"
    wait "$service" || fail "the service ended with the status $?"
    service=
    expect_report "$data/checks/1"
    echo "The service at $page checked a plan that came by DICOM."
}
