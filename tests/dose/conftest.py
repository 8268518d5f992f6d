import lzma
import subprocess
from pathlib import Path

import pytest
from dose_support import Clinic

ROOT = Path(__file__).resolve().parents[2]


def pytest_addoption(parser):
    parser.addoption("--build", type=Path, default=ROOT / "build", help="the build folder")
    parser.addoption("--shared", type=Path, default=ROOT / "../shared", help="test data that the project may not ship")


@pytest.fixture(scope="session")
def clinic(request):
    return Clinic(request.config.getoption("--build"))


@pytest.fixture
def bitdose(request, tmp_path):
    def run(*words, status=0):
        program = request.config.getoption("--build").resolve() / "bin/bitdose"
        done = subprocess.run([program, *map(str, words)], capture_output=True, text=True, cwd=tmp_path, timeout=100)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def shared(request, tmp_path):
    def unpacked(name):
        path = request.config.getoption("--shared") / "files" / name
        if not path.exists():
            pytest.skip(f"{path} is absent")
        if path.suffix != ".xz":
            return path
        (tmp_path / path.stem).write_bytes(lzma.decompress(path.read_bytes()))
        return tmp_path / path.stem

    return unpacked
