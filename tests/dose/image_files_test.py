"""MetaImage and .3ddose files."""

import gzip
import itertools
import zlib

import numpy as np
import pytest
from dose_support import UNKNOWN, RefusedError, metaimage_bytes, points_of, ramp

VALUES = np.arange(24).reshape(4, 3, 2)
FLOATS = VALUES.astype("<f4").tobytes()
TYPES = dict(CHAR="i1", UCHAR="u1", SHORT="i2", USHORT="u2", INT="i4", UINT="u4", LONG="i4", ULONG="u4")
TYPES |= dict(LONG_LONG="i8", ULONG_LONG="u8", FLOAT="f4", DOUBLE="f8")
DOSXYZ = "2 1 2\n-1 0 1\n0 0.5\n0 0.1 0.4\n1e-12 2e-12\n3e-12 4e-12\n0.1 0.2 0.3 0.5\n"


@pytest.fixture
def read(clinic, tmp_path):
    def through_a_file(content):
        (tmp_path / "dosé 1").write_bytes(content)
        return clinic.read(tmp_path / "dosé 1")

    return through_a_file


def image(data=FLOATS, **keys):
    return metaimage_bytes(data, **{"DimSize": [2, 3, 4]} | keys)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("name", TYPES)
def test_element_types_in_either_byte_order(read, name, order):
    values = VALUES * 10 - (0 if name.startswith("U") else 110)
    data = values.astype(order + TYPES[name]).tobytes()
    key = "ElementByteOrderMSB" if "SHORT" in name else "BinaryDataByteOrderMSB"
    assert (read(image(data, ElementType="MET_" + name, **{key: order == ">"})).values == values).all()


@pytest.mark.parametrize("axes", itertools.permutations(range(3)))
def test_pitfall_head_first_supine_assumed_in_a_transform_matrix(read, axes):
    spacing_mm, first_mm = [1.5, 2, 3.25], [4, -7, 9]
    origins = itertools.cycle(["Offset", "Origin", "Position"])
    for signs, origin in zip(itertools.product([1, -1], repeat=3), origins, strict=False):
        directions = np.eye(3)[list(axes)] * np.array(signs)[:, None]
        points = points_of(first_mm, directions, [np.arange(n + 2) * step for n, step in enumerate(spacing_mm)])
        keys = {"TransformMatrix": directions, "ElementSpacing": spacing_mm, origin: first_mm}
        dose = read(image(ramp(points).astype("f4").tobytes(), **keys))
        np.testing.assert_allclose(dose.values, ramp(dose.points()), atol=1e-4)


@pytest.mark.parametrize(
    ("keys", "data"),
    [
        ({}, FLOATS),
        ({"HeaderSize": 5}, b"12345" + FLOATS),
        ({"HeaderSize": -1}, b"any header" + FLOATS),
        ({"CompressedData": True}, zlib.compress(FLOATS)),
        ({"BinaryData": False}, " ".join(map(str, range(24))).encode()),
    ],
    ids=["plain", "header", "at the end", "compressed", "text"],
)
def test_data_in_a_file_of_its_own(read, tmp_path, keys, data):
    (tmp_path / "the data.raw").write_bytes(data)
    header = image(b"", ElementDataFile="the data.raw", **keys)
    assert (
        read(b"\xef\xbb\xbf" + header.replace(b"\n", b"\r\n").replace(b"DimSize", b"dimsize")).values == VALUES
    ).all()


def test_a_list_of_slices_a_plane_and_compression_in_place(read, tmp_path):
    for k in range(4):
        (tmp_path / f"{k}.raw").write_bytes(FLOATS[24 * k : 24 * k + 24])
    assert (read(image(b"0.raw\n1.raw\n2.raw\n3.raw\n", ElementDataFile="LIST 2D")).values == VALUES).all()
    assert (read(image(zlib.compress(FLOATS), CompressedData=True)).values == VALUES).all()
    assert read(image(NDims=2, DimSize=[6, 4])).values.shape == (1, 4, 6)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (image(FLOATS[:-1]), "cut short"),
        (image(ElementType="MET_SHORT"), "too long"),
        (image(DimSize=[1000, 1000, 1000]), "cut short.*DimSize"),
        (image(DimSize=[4096, 4096, 4096]), "DimSize: .* more than the limit"),
        (image(DimSize=[2, 0, 4]), "DimSize"),
        (image(zlib.compress(FLOATS), DimSize=[1000, 1000, 1000], CompressedData=True), "compressed data is short"),
        (image(zlib.compress(FLOATS)[:-9], CompressedData=True), "compressed data is cut short"),
        (image(zlib.compress(bytes(10**6)), CompressedData=True), "unpacks to more than 96 bytes"),
        (image(ElementType="MET_FLAOT"), 'did you mean "MET_FLOAT"'),
        (image(ElementNumberOfChannels=3), "ElementNumberOfChannels"),
        (image(ElementSpacing=[1, -1, 1]), "ElementSpacing"),
        (image(TransformMatrix=[0.8, 0.6, 0, -0.6, 0.8, 0, 0, 0, 1]), "TransformMatrix is tilted"),
        (image(ZEdgesMm0=[0, 1, 2, 3, 9]), "ZEdgesMm does not agree"),
        (image(b"", ElementDataFile="absent.raw"), "absent.raw: cannot be read"),
        (image(np.full(24, np.nan, "f4").tobytes()), "not a finite number"),
        (image()[:50], "header"),
        (DOSXYZ[:-5].encode(), "3 of the 4 uncertainties"),
        (DOSXYZ[:41].encode(), "2 of the 4 doses"),
        (DOSXYZ.encode() + b"1", "more numbers"),
        (DOSXYZ.replace("0.1 0.4", "0.4 0.1").encode(), "faces along z"),
        (DOSXYZ.replace("3e-12", "*****").encode(), "number 3 of the doses"),
        (b"1000 1000 1000\n" + " ".join(map(str, range(3003))).encode(), "cut short"),
        (gzip.compress(DOSXYZ.encode())[:-10], "cut short"),
        (b"", "is empty"),
        (b"{}", "is not an RTDOSE, a MetaImage or a .3ddose file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_file_and_the_cause(read, content, cause):
    with pytest.raises(RefusedError, match="dosé 1: .*" + cause):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        DOSXYZ.encode(),
        gzip.compress(DOSXYZ[:20].encode()) + gzip.compress(DOSXYZ[20:].encode()),
        ("\ufeff  " + DOSXYZ.replace("\n", "\r\n").replace(" ", "\t").replace("e", "D")).encode(),
    ],
    ids=["plain", "gzip", "windows"],
)
def test_3ddose(read, content):
    dose = read(content)
    assert [list(edges) for edges in dose.edges_mm] == [[-10, 0, 10], [0, 5], [0, 1, 4]]
    np.testing.assert_allclose(dose.values.ravel(), [1e-12, 2e-12, 3e-12, 4e-12], rtol=1e-6)
    np.testing.assert_allclose(dose.sigmas.ravel(), [1e-13, 4e-13, 9e-13, 2e-12], rtol=1e-6)
    assert dose.unit == UNKNOWN


def test_uneven_faces_and_uncertainties_survive_metaimage(clinic, read, tmp_path):
    original = read(DOSXYZ.encode())
    as_image = clinic.convert(tmp_path / "dosé 1", tmp_path / "a.mha")
    back = clinic.read(clinic.convert(as_image, tmp_path / "a.3ddose"))
    assert list(back.edges_mm[2]) == [0, 1, 4] and (back.values == original.values).all()
    np.testing.assert_allclose(back.sigmas, original.sigmas, rtol=1e-6)

    assert read(DOSXYZ.removesuffix("0.1 0.2 0.3 0.5\n").encode()).sigmas is None
    assert clinic.read(clinic.convert(tmp_path / "dosé 1", tmp_path / "a.mha")).sigmas is None  # a.sigma.mha is stale


def test_an_rtdose_cannot_have_uneven_columns(clinic, read, tmp_path):
    read(DOSXYZ.replace("-1 0 1", "-1 0 3").encode())
    with pytest.raises(RefusedError, match="a.dcm: .*uneven along x"):
        clinic.convert(tmp_path / "dosé 1", tmp_path / "a.dcm")


def test_real_files(clinic, shared):
    dose = clinic.read(shared("mc/tg43mode.3ddose"))
    assert dose.values.shape == dose.sigmas.shape == (11, 11, 11)
    assert dose.values.max() == np.float32(7.92402e-12)
    assert [(edges[0], edges[-1]) for edges in dose.edges_mm] == [(-11, 11)] * 3
    phantom = clinic.read(shared("mc/CTpatient.mhd"))
    assert [list(edges[[0, -1]]) for edges in phantom.edges_mm] == [[-5, 95], [-5, 195], [-5, 95]]
    assert (phantom.values.ravel() == np.fromfile(shared("mc/CTpatient.raw"), "<i2")).all()
