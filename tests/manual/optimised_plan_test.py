"""The researcher's path, from a CT to an optimised plan, runs as written and gives the figures that it shows."""

import re
import shutil

import pydicom
import pytest
from pages import ROOT, blocks_of, run_python, run_shell

PAGE = "docs/programmer/optimised-plan.md"


def doses_gy_in(text):
    """By structure: its mean, the mean that the matrix expects, its D95 and its D2."""
    rows = re.findall(r"^(.*): mean (.*) Gy \((.*) expected\), D95 (.*), D2 (.*)$", text, flags=re.M)
    return {name: [float(figure) for figure in figures] for name, *figures in rows}


def test_the_path_gives_the_plan_that_the_page_shows(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    make_patient, plot_dose = blocks_of(PAGE, "sh")
    run_shell(tmp_path, [make_patient])
    printed = doses_gy_in(run_python(tmp_path, blocks_of(PAGE, "python")).stdout)
    run_shell(tmp_path, [plot_dose])

    shown = doses_gy_in(*blocks_of(PAGE, "text"))
    assert list(printed) == list(shown) and "PTV" in shown
    for name, doses_gy in printed.items():
        assert doses_gy == pytest.approx(shown[name], abs=1), name
        assert doses_gy[0] == pytest.approx(doses_gy[1], rel=0.01, abs=0.2), name
    dose, image = (pydicom.dcmread(tmp_path / name) for name in ("optimised.dcm", "patient/CT/001.dcm"))
    assert dose.FrameOfReferenceUID == image.FrameOfReferenceUID
    assert 60 < dose.pixel_array.max() * dose.DoseGridScaling < 72
    assert all((tmp_path / name).read_bytes().startswith(b"\x89PNG") for name in ("histograms.png", "optimised.png"))
