"""Doses and images to and from SimpleITK, which is the judge of where each voxel lies."""

import itertools
import re

import numpy as np
import pytest
from headers import ROOT

sitk = pytest.importorskip("SimpleITK")


@pytest.fixture
def dose(bitdose):
    values = np.random.default_rng(1).random((4, 5, 6), np.float32)
    geometry = {"voxel_mm": (1.5, 2, 3.25), "corner_mm": (-10, 20.5, -7)}
    return bitdose.clinic.Dose(bitdose.clinic.DoseGrid(values=values, sigmas=values / 10, unit="gray", **geometry))


def check_same_places(grid, image):
    x_mm, y_mm, z_mm = grid.centres_mm()
    for k, j, i in np.ndindex(grid.shape):
        index = image.TransformPhysicalPointToContinuousIndex((x_mm[i], y_mm[j], z_mm[k]))
        assert index == pytest.approx(np.round(index), abs=1e-4)
        assert image[tuple(round(one) for one in index)] == grid.values[k, j, i]


@pytest.mark.parametrize("ending", ["nii", "nii.gz", "nrrd", "mha"])
def test_a_dose_comes_back_from_a_file(bitdose, dose, tmp_path, ending):
    path = tmp_path / f"dose.{ending}"
    sitk.WriteImage(dose.to_sitk(), path)
    check_same_places(dose.grid(), sitk.ReadImage(path))
    again, grid = bitdose.clinic.Dose.from_sitk(sitk.ReadImage(path)).grid(), dose.grid()
    assert np.array_equal(again.values, grid.values) and again.unit == grid.unit
    assert (again.corner_mm, again.voxel_mm) == (grid.corner_mm, grid.voxel_mm)
    assert np.array_equal(sitk.GetArrayFromImage(dose.to_sitk(sigmas=True)), grid.sigmas)


def test_our_own_metaimage_lies_where_itk_reads_it(dose, tmp_path):
    dose.save(tmp_path / "dose.mha")
    check_same_places(dose.grid(), sitk.ReadImage(tmp_path / "dose.mha"))


def test_each_orientation_gives_the_same_dose_and_ct(bitdose, dose):
    grid, numbers = dose.grid(), np.rint(dose.grid().values * 2000 - 1000)
    ct = bitdose.clinic.Image.on(grid, numbers).to_sitk()
    for axes in itertools.permutations(["LR", "PA", "SI"]):
        for letters in map("".join, itertools.product(*axes)):
            turned = sitk.DICOMOrient(dose.to_sitk(), letters)
            check_same_places(grid, bitdose.clinic.Image.from_sitk(turned).to_sitk())
            again = bitdose.clinic.Dose.from_sitk(turned, "gray").grid()
            patient = bitdose.clinic.Patient(bitdose.clinic.Image.from_sitk(sitk.DICOMOrient(ct, letters)))
            assert np.array_equal(again.values, grid.values) and np.array_equal(patient.values(), numbers)
            for geometry in (again, patient.geometry):
                assert geometry.corner_mm + geometry.voxel_mm == pytest.approx(grid.corner_mm + grid.voxel_mm)


def test_what_does_not_fit_is_refused(bitdose, dose):
    oblique = dose.to_sitk()
    oblique.SetDirection((0.8, -0.6, 0, 0.6, 0.8, 0, 0, 0, 1))
    for image, message in [
        (oblique, "tilted by 36.87 degrees"),
        (oblique[:, :, 0], "three dimensions"),
        (1, "not int"),
    ]:
        with pytest.raises(ValueError, match=message):
            bitdose.clinic.Dose.from_sitk(image)
    uneven = bitdose.clinic.DoseGrid(values=np.ones((2, 1, 1)), voxel_mm=1, z_edges_mm=[0, 1, 3])
    with pytest.raises(ValueError, match="uneven along z"):
        bitdose.clinic.Dose(uneven).to_sitk()


def test_the_manual_runs_as_written(bitdose, dose, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/programmer/objects.md").read_text(), flags=re.S)
    monkeypatch.chdir(tmp_path)
    sitk.WriteImage(sitk.Cast(dose.to_sitk() * 1000 - 900, sitk.sitkInt16), "ct.nrrd")
    sitk.WriteImage(dose.to_sitk() > 0.5, "gtv.nrrd")
    names = {"clinic": bitdose.clinic, "dose": dose}
    exec("".join(block for block in blocks if "SimpleITK" in block), names)
    assert np.array_equal(names["again"].grid().values, dose.grid().values)
    assert names["patient"].mask("GTV") == pytest.approx(dose.grid().values > 0.5, abs=1e-6)
