"""pip builds the package, from the checkout and from a git URL. Each compiles the whole program: too slow for CI."""

import os
import shutil
import sys

import pytest
from conftest import JOB, output
from headers import ROOT

PINNED_JOB = """
import sys, importlib.metadata, importlib.resources, bitdose.clinic
assert bitdose.__version__ == importlib.metadata.version("bitdose")
assert importlib.resources.files(bitdose).joinpath("py.typed").is_file()
job = bitdose.clinic.JobFile(sys.argv[1])
print(bitdose.Engine("cpu").run(job, job.run_options()).summary.dose_hash)
"""


@pytest.mark.parametrize("is_from_git", [False, True])
def test_pip_installs_it(is_from_git, pinned_hash, example_output, tmp_path):
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    if shutil.which("ccache"):
        base = tmp_path if is_from_git else ROOT
        environment |= {"CMAKE_CXX_COMPILER_LAUNCHER": "ccache", "CCACHE_BASEDIR": str(base)}
    output(sys.executable, "-m", "venv", "--system-site-packages", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    source = f"git+{ROOT.as_uri()}" if is_from_git else ROOT
    output(python, "-m", "pip", "install", "--config-settings=build-dir=build-wheel", source, env=environment)
    shutil.rmtree(ROOT / "build-wheel", ignore_errors=True)

    assert output(python, "-c", PINNED_JOB, JOB, cwd=tmp_path).strip() == pinned_hash
    command = tmp_path / "venv/bin/bitdose"
    output(command, "run", JOB, "--devices", "cpu", "--out", tmp_path / "dose.mha")
    assert pinned_hash in (tmp_path / "dose.record.json").read_text()
    assert "--dicom-port" in output(command, "serve", "--help")
    assert output(python, ROOT / "examples/python/depth_dose.py", cwd=tmp_path) == example_output
