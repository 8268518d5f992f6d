"""What the bindings are held against: the C compiler's layout, the C example's output and the pinned hash."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import clinic_work
import pytest
from headers import ROOT, read_interface

JOB = ROOT / "tests/jobs/every-option.json"


def pytest_addoption(parser):
    parser.addoption("--build", type=Path, default=ROOT / "build", help="the build folder")


def output(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture(scope="session")
def build(request):
    return request.config.getoption("--build").resolve()


@pytest.fixture(scope="session")
def with_libraries(build):
    """An environment in which the system's loader finds the libraries that were built."""
    return os.environ | {"LD_LIBRARY_PATH": f"{build}/lib/api:{build}/lib/clinic"}


@pytest.fixture(scope="session")
def bitdose(build):
    import ctypes

    ctypes.CDLL(build / "lib/clinic/libbitdose_clinic.so.0")
    sys.path.insert(0, str(ROOT / "bindings/python"))
    import bitdose.clinic

    return bitdose


@pytest.fixture
def with_package(with_libraries):
    return with_libraries | {"PYTHONPATH": str(ROOT / "bindings/python"), "PYTHONDONTWRITEBYTECODE": "1"}


@pytest.fixture(scope="session")
def mono_library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    output(ROOT / "bindings/csharp/build.sh", folder)
    return folder / "Bitdose.dll"


@pytest.fixture(scope="session")
def clinic_inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    clinic_work.write_inputs(folder)
    return folder


@pytest.fixture(scope="session")
def work(bitdose, clinic_inputs, tmp_path_factory):
    return clinic_work.Work(bitdose, clinic_inputs, tmp_path_factory.mktemp("work"))


@pytest.fixture(scope="session")
def pinned_hash():
    rows = [line.split() for line in JOB.with_name("pins.txt").read_text().splitlines()]
    return next(row[2] for row in rows if row[:1] == [JOB.stem])


@pytest.fixture(scope="session")
def example_output(build):
    """The C example's depth dose and hash, which each other example must print too."""
    printed = output(build / "tests/bindings/examples/c/depth_dose_c")
    assert len(printed.splitlines()) == 36
    return printed


@pytest.fixture(scope="session")
def interface():
    return read_interface()


@pytest.fixture(scope="session")
def structs(interface):
    declared = interface.engine.structs | interface.clinic.structs
    return {name: [field.name for field in fields] for name, fields in declared.items()}


@pytest.fixture(scope="session")
def c_layout(structs, tmp_path_factory):
    """Each struct's size, then its fields' offsets."""
    program = tmp_path_factory.mktemp("layout") / "layout"
    numbers = []
    for name, fields in structs.items():
        numbers += [f"sizeof(bitdose_{name})", *(f"offsetof(bitdose_{name}, {field})" for field in fields)]
    body = "".join(f'printf("%zu\\n", {number});' for number in numbers)
    source = f"#include <bitdose/clinic.h>\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {{ {body} }}\n"
    output("cc", "-std=c99", "-pedantic-errors", "-I", ROOT / "include", "-xc", "-", "-o", program, input=source)
    return [int(word) for word in output(program).split()]
