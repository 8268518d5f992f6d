#!/usr/bin/env bash
# usage: wheel.sh FOLDER
# Tries the manylinux wheel in FOLDER: in a root that has only Python, and on this system with its OpenCL drivers.
# shellcheck source=tests/packaging/bare_root.sh
source "$(dirname "$0")/bare_root.sh"
wheel=$(echo "$packages"/bitdose-*manylinux*.whl)

install_wheel() {
    /usr/bin/python3 -m venv --without-pip venv
    local pip=(/usr/bin/python3 "$(echo /usr/share/python-wheels/pip-*.whl)/pip" --quiet --disable-pip-version-check)
    "${pip[@]}" download --dest "$root/wheels" "$wheel"
    "${pip[@]}" --python venv/bin/python install --no-compile --no-index --find-links "$root/wheels" bitdose
    in_root pip --quiet install --no-compile --no-index --find-links /wheels bitdose
}

# The root's Python brings libraries, such as Expat, that another Python would not.
check_what_it_needs() {
    local needed
    needed=$(jq -r '.components[] | select(.properties[0].value == "needed") | .name' \
        venv/lib/*/site-packages/bitdose-*.dist-info/sboms/bitdose.cdx.json | xargs)
    [[ $needed =~ ^gcc-[0-9]+\ glibc\ zlib\ numpy$ ]] || fail "the wheel needs $needed"
    [[ ! -e $root/etc/fonts && ! -e $root/usr/share/fonts ]] || fail "the root has fonts"
}

check_module() {
    in_root python - <<'PYTHON'
import importlib.metadata, importlib.resources, json, pathlib, subprocess, sys
import bitdose.clinic

json.loads((importlib.resources.files("bitdose") / "schemas/job.schema.json").read_text())
assert "not a certified medical device" in importlib.metadata.metadata("bitdose")["Description"]
bitdose.clinic.JobFile(pathlib.Path(sys.prefix, "share/bitdose/examples/water.json"))

check = bitdose.clinic.Qa()
check.set("uncertainty_percent", 1.5)
check.read("/case", "varian-millennium", "/module-check")
check.run(bitdose.Engine("cpu"))

def own_libraries(text):
    return {pathlib.Path(word).resolve() for word in text.split() if "site-packages/bitdose" in word and ".so" in word}

of_module = own_libraries(pathlib.Path("/proc/self/maps").read_text())
of_program = own_libraries(subprocess.check_output(["ldd", importlib.resources.files("bitdose") / "bin/bitdose"], text=True))
assert of_module and of_module <= of_program, of_module - of_program
PYTHON
    expect_report "$root/module-check"
}

# usage: expect_status STATUS COMMAND...
expect_status() {
    local status=0
    "${@:2}" >said.txt 2>&1 || status=$?
    ((status == $1)) || fail "${*:2} ended with $status, not $1, and said: $(<said.txt)"
}

check_exit_statuses() {
    expect_status 0 in_root python -m bitdose --version
    expect_status 1 in_root bitdose qa /case --machine varian-millennium --histories 1000 --out /noisy
    expect_status 2 in_root bitdose run /absent.json --out /absent.mha
    expect_status 3 in_root timeout --preserve-status --signal INT 5 bitdose run /electron.json --histories 1e11 --out /long.mha
    grep -qE 'cancelled|interrupted' said.txt || fail "Ctrl-C gave: $(<said.txt)"
}

check_service_with_tls() {
    openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 \
        -keyout "$root/key.pem" -out "$root/certificate.pem" 2>/dev/null
    check_service /data bitdose serve --data /data "${check_flags[@]}" --dicom-port 0 --http-port 0 \
        --tls-certificate /certificate.pem --tls-key /key.pem
}

# On this system: the wheel's OpenCL loader finds the drivers, and the process may hold another oneTBB.
check_beside_system_libraries() {
    for mode in RTLD_LOCAL RTLD_GLOBAL; do
        expect_host_works venv/bin/python -c "
import ctypes, sys
ctypes.CDLL('libtbb.so.12', ctypes.$mode)
import bitdose.clinic
job = bitdose.clinic.JobFile(sys.argv[1])
print('dose hash', bitdose.Engine('cpu').run(job, job.run_options()).summary.dose_hash)
assert 'bitdose.libs/libtbb-' in open('/proc/self/maps').read()" >/dev/null
    done
    expect_host_works venv/bin/bitdose run --devices opencl --out dose.mha
}

unpack_root python
install_wheel
check_what_it_needs
make_plan_in_root "$scratch/venv/bin/bitdose"
check_commands
check_module
check_exit_statuses
check_service_with_tls
check_beside_system_libraries
echo "$wheel works in a root that has only Python."
