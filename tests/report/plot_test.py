"""`bitdose plot`, on doses whose values are known everywhere."""

import csv
import os
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import image

X, Y, Z = np.arange(-20.0, 21, 2), np.arange(-15.0, 16, 3), np.arange(2.0, 80, 4)


def ramp(x, y, z):
    return 100 + x + 2 * y + z / 2


def beam(x, y, z):
    """Its maximum lies in a horn, at (10, 6, 14)."""
    return (abs(x - 2) < 9) * (abs(y) < 7) * np.exp(-abs(z - 14) / 50) * (1e-13 + 1e-16 * (x + y))


def write_dose(path, dose, axes=(X, Y, Z), unit="Gy"):
    x, y, z = axes
    header = {
        "ObjectType": "Image",
        "NDims": 3,
        "DimSize": " ".join(str(len(axis)) for axis in axes),
        "Offset": " ".join(str(axis[0]) for axis in axes),
        "ElementSpacing": " ".join(str(axis[1] - axis[0] if len(axis) > 1 else 1) for axis in axes),
        "DoseUnit": unit,
        "ElementType": "MET_FLOAT",
        "ElementDataFile": "LOCAL",
    }
    values = dose(x[None, None, :], y[None, :, None], z[:, None, None]) + np.zeros((len(z), len(y), len(x)))
    path.write_bytes("".join(f"{k} = {v}\n" for k, v in header.items()).encode() + values.astype("<f4").tobytes())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_dose(tmp_path / "ramp.mha", ramp)
    write_dose(tmp_path / "beam.mha", beam, unit="Gy per history")
    write_dose(tmp_path / "short.mha", ramp, (X + 0.5, Y + 1, Z[:10] + 1))
    return tmp_path


def plot(*words, status=0):
    done = subprocess.run([os.environ["BITDOSE_PROGRAM"], "plot", *words], capture_output=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stderr.decode(errors="replace")


def table(*words):
    plot(*words, "--out", "out.csv")
    with open("out.csv", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return header, np.array([[float(cell or "nan") for cell in row] for row in rows]).T


def test_a_depth_dose_runs_along_z_through_the_centre_of_the_beam():
    header, (z, dose, x, y) = table("beam.mha", "--kind", "depth-dose")
    assert header == ["z_mm", "dose of beam.mha (Gy per history)", "x_mm", "y_mm"]
    assert (z == Z).all() and set(x) == {2} and set(y) == {0}
    np.testing.assert_allclose(dose, beam(2, 0, Z), rtol=1e-6)


def test_a_profile_runs_along_x_at_the_depth_of_the_maximum():
    _, (x, dose, y, z) = table("beam.mha", "--kind", "Profile")
    assert (x == X).all() and set(y) == {0} and set(z) == {14}
    np.testing.assert_allclose(dose, beam(X, 0, 14), rtol=1e-6)


def test_a_line_is_interpolated_to_its_point_and_blank_beyond_a_grid():
    _, (z, whole, short, *_) = table("ramp.mha", "short.mha", "--kind", "depth-dose", "-x", "-3.3", "-y", "1")
    np.testing.assert_allclose(whole, ramp(-3.3, 1, z), rtol=1e-6)
    np.testing.assert_allclose(short[1:10], whole[1:10], rtol=1e-6)
    assert np.isnan(short[10:]).all()


def test_a_slice_lists_each_voxel_of_its_plane():
    _, (x, y, z, dose) = table("ramp.mha", "--axis", "y", "-y", "-4")
    assert len(dose) == len(X) * len(Z) and set(y) == {-4}
    np.testing.assert_allclose(dose, ramp(x, y, z), rtol=1e-6)


def test_uncertainties_get_a_column(folder):
    (folder / "two.3ddose").write_text("1 1 2\n-1 1\n-1 1\n0 1 3\n4e-12 2e-12\n0.01 0.05\n")
    header, (z, _, sigma, *_) = table("two.3ddose", "--kind", "depth-dose", "--relative")
    assert header[1:3] == ["dose of two.3ddose (%)", "sigma of two.3ddose (%)"]
    np.testing.assert_allclose([z, sigma], [[5, 20], [1, 2.5]], rtol=1e-6)


def test_different_units_are_drawn_together_only_as_percentages():
    assert "--relative" in plot("ramp.mha", "beam.mha", "--out", "out.png", status=2)
    _, (_, first, second, *_) = table("beam.mha", "ramp.mha", "--kind", "depth-dose", "--relative")
    assert first.max() == second.max() == pytest.approx(100)


@pytest.mark.parametrize("label", ["=1+1", "+1", "@SUM(A1)", 'a",=1+1,"', "a;=1+1", "a\n=1+1", "a\t=1+1"])
def test_a_label_never_becomes_a_formula(folder, label):
    header, _ = table("ramp.mha", "--kind", "profile", "--label", label)
    assert len(header) == 4
    for delimiter in ",;\t":
        rows = list(csv.reader((folder / "out.csv").read_text().splitlines(), delimiter=delimiter))
        assert len(rows) == 1 + len(X)
        assert all(cell[0].isalpha() for cell in rows[0])


def test_a_slice_has_its_true_aspect_and_direction(folder):
    write_dose(folder / "box.mha", lambda x, y, z: 1.0 * ((x > 0) & (z < 40)))
    plot("box.mha", "--axis", "y", "--out", "box.PNG")
    pixels = image.imread("box.PNG", "png")[..., :3]

    def extent(colour):
        is_there = abs(pixels - np.array(colour) / 255).max(axis=2) < 0.02
        rows, columns = (np.flatnonzero(is_there.sum(axis=axis) > 100) for axis in (1, 0))
        return columns[0], columns[-1], rows[0], rows[-1]

    left, right, top, bottom = extent([0x44, 0x01, 0x54])
    assert (right - left) / (bottom - top) == pytest.approx(42 / 80, rel=0.01)
    hot = np.array(extent([0xFD, 0xE7, 0x25]))
    shares = (hot - [left, left, top, top]) / [right - left, right - left, bottom - top, bottom - top]
    np.testing.assert_allclose(shares, [23 / 42, 1, 0, 38 / 80], atol=0.01)


def test_a_patient_is_seen_head_up_over_the_ct(folder):
    pytest.importorskip("pydicom")
    from dicom_objects import save
    from thorax import ct_slices

    for number, dataset in enumerate(ct_slices("FFS", 8, 8)):
        save(dataset, folder / "CT" / f"{number}.dcm")
    axes = np.arange(-156.0, 160, 8), Y, np.arange(-76.0, 80, 8)
    write_dose(folder / "left shoulder.mha", lambda x, y, z: 1.0 * ((x > 80) & (z > 40)), axes)
    plot("left shoulder.mha", "--ct", "CT", "--axis", "y", "-y", "0", "--out", "out.png")
    red, green, blue = image.imread("out.png")[..., :3].transpose(2, 0, 1)
    rows, columns = np.nonzero((red > 0.55) & (green > 0.55) & (blue < 0.35))
    assert np.median(rows) < 0.35 * red.shape[0] and np.median(columns) > 0.65 * red.shape[1]
    is_tissue = (red == green) & (green == blue) & (abs(red - 0.53) < 0.1)
    assert is_tissue.mean() > 0.1


def test_a_dose_is_not_drawn_over_a_ct_in_another_frame_of_reference(folder):
    pydicom = pytest.importorskip("pydicom")
    from dicom_objects import save
    from thorax import ct_slices

    for number, dataset in enumerate(ct_slices("HFS", 8, 8)):
        save(dataset, folder / "CT" / f"{number}.dcm")
    subprocess.run([os.environ["BITDOSE_PROGRAM"], "convert", "ramp.mha", "ramp.dcm"], check=True)
    dose = pydicom.dcmread("ramp.dcm")
    dose.FrameOfReferenceUID = "1.2.3"
    dose.save_as("ramp.dcm")
    assert "ramp.dcm: is in the frame of reference" in plot("ramp.dcm", "--ct", "CT", "--out", "out.png", status=2)
    assert not list(folder.glob("out*"))


@pytest.mark.parametrize("kind", ["slice", "profile"])
def test_text_that_is_not_utf8_breaks_no_figure(folder, kind):
    plot("ramp.mha", "--kind", kind, "--label", b"caf\xe9 \xef\xbf\xbf <script>", "--out", "out.svg")
    drawn = ElementTree.parse("out.svg").getroot()
    assert drawn.tag == "{http://www.w3.org/2000/svg}svg"
    assert len(drawn.findall(".//{*}use")) > 40  # the letters
    assert "script" not in (folder / "out.svg").read_text()


@pytest.mark.parametrize("kind", ["slice", "depth-dose"])
def test_one_voxel_without_dose_is_drawn(folder, kind):
    write_dose(folder / "none.mha", lambda x, y, z: 0, (X[:1], Y[:1], Z[:1]))
    plot("none.mha", "--kind", kind, "--out", "out.png")
    assert image.imread("out.png").std() > 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("ramp.mha --out out.jpg", "out.jpg: expected a name that ends in .png, .svg or .csv"),
        ("ramp.mha --out no/out.png", "there is no folder"),
        ("absent.mha --out out.png", "absent.mha"),
        ("ramp.mha --out out.png -z 81", "ramp.mha: does not reach z = 81 mm; its grid runs from 0 to 80 mm"),
        ("ramp.mha short.mha --out out.png", "short.mha: does not reach z = 78 mm"),
        ("ramp.mha --out out.png --kind cube", "expected slice|depth-dose|profile"),
        ("ramp.mha ramp.mha --out out.png --label one", "one for each dose"),
        ("beam.mha --out out.png --kind depth-dose -x -20 --relative", "is zero all over the plot"),
        ("ramp.mha --out out.csv --ct .", "only under pictures of slices"),
    ],
)
def test_what_cannot_be_drawn_is_refused_by_cause(folder, words, message):
    assert message in plot(*words.split(), status=2)
    assert not list(folder.glob("out*"))
