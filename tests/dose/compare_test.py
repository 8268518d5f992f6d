"""bitdose compare."""

import json
import re
import subprocess

import numpy as np
import pytest
from dicom_objects import save
from dose_support import metaimage_bytes, needs, points_of, ramp_rt_dose


def write_peak(path, shift_mm=0, scale=1, first_mm=-30, **keys):
    points = points_of([first_mm] * 3, np.eye(3), [np.arange(41) * 1.5] * 3)
    values = scale * np.exp(-np.square((points - [shift_mm, 0, 0]) / [14, 17, 15]).sum(axis=-1))
    keys = {"DimSize": [41] * 3, "ElementSpacing": [1.5] * 3, "Offset": [first_mm] * 3} | keys
    path.write_bytes(metaimage_bytes(values.astype("f4").tobytes(), **keys))
    return values


@pytest.fixture
def peak(tmp_path):
    write_peak(tmp_path / "b.mha", shift_mm=2.2, scale=1.04)
    return write_peak(tmp_path / "a.mha", DoseUnit="Gy")


def test_the_status_follows_the_pass_rate_and_the_map_holds_the_points(bitdose, clinic, peak, tmp_path):
    result = json.loads(bitdose("compare", "a.mha", "b.mha", "--json", "--out", "g.mha", status=1).stdout)
    gamma = clinic.read(tmp_path / "g.mha").values
    assert ((gamma >= 0) == (peak >= 0.1)).all() and result["points"] == (peak >= 0.1).sum()
    assert result["pass_percent"] == pytest.approx(100 * np.mean(gamma[gamma >= 0] <= 1))
    assert 50 < result["pass_percent"] < 95
    assert "pass " in bitdose("compare", "a.mha", "b.mha", "--pass-rate", "50%").stdout


@pytest.mark.parametrize("typed", ["2.5%/3mm", "2,5 % / 3 MM", "3mm/2.5%", "2.5/3", "2.5%,3mm"])
def test_criteria_as_people_type_them(bitdose, peak, typed):
    flags = ["--gamma", typed, "--local", "--threshold", "50", "--normalisation", "1.5", "--json"]
    criteria = json.loads(bitdose("compare", "a.mha", "a.mha", *flags).stdout)["criteria"]
    expected = {"dose_percent": 2.5, "distance_mm": 3, "local": True, "threshold_percent": 50, "normalisation": 1.5}
    assert expected.items() <= criteria.items()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--gamma 3", "--gamma"),
        ("--gamma 3%/0.2cm", "--gamma"),
        ("--gamma 0%/2mm", "dose_percent"),
        ("--pass-rate 101", "--pass-rate"),
        ("--pass-rate nan", "--pass-rate"),
        ("--out a.mha", "a.mha: is an input"),
        ("--out nowhere/g.mha", "no folder"),
        ("--normalisation 99", "no points"),
    ],
)
def test_bad_flags(bitdose, peak, flags, cause):
    assert cause in bitdose("compare", "a.mha", "b.mha", *flags.split(), status=2).stderr


def test_doses_that_do_not_belong_together(bitdose, peak, tmp_path):
    write_peak(tmp_path / "b.mha", DoseUnit="Gy per history")
    assert "units differ" in bitdose("compare", "a.mha", "b.mha", status=2).stderr
    assert "units differ" in bitdose("compare", "a.mha", "b.mha", "--force").stderr
    write_peak(tmp_path / "b.mha", scale=100)
    assert "units may differ" in bitdose("compare", "a.mha", "b.mha", status=1).stderr
    write_peak(tmp_path / "b.mha", first_mm=40)
    assert "do not overlap" in bitdose("compare", "a.mha", "b.mha", status=2).stderr
    write_peak(tmp_path / "b.mha", first_mm=-9)
    assert "outside the evaluated grid" in bitdose("compare", "a.mha", "b.mha").stderr

    dose = ramp_rt_dose()
    save(dose, tmp_path / "a.dcm")
    dose.FrameOfReferenceUID = "1.2.3"
    save(dose, tmp_path / "b.dcm")
    assert "frames of reference differ" in bitdose("compare", "a.dcm", "b.dcm").stderr


@needs("plastimatch")
def test_the_pass_rate_is_that_of_plastimatch(bitdose, peak, tmp_path):
    command = "plastimatch gamma --interp-search --ref-only-threshold --dta-tolerance 2 a.mha b.mha".split()
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    result = json.loads(bitdose("compare", "a.mha", "b.mha", "--json", status=1).stdout)
    assert result["pass_percent"] == pytest.approx(float(re.findall(r"Pass rate = *([\d.]+)", printed)[0]), abs=0.5)
