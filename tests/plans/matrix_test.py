"""Channels, beamlets and NAME.npz, through the command line."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import scipy.sparse
from dicom_objects import save
from make_case import make_case
from plan_runs import Run, bitdose, generic_machine, run_plan, water
from rt_plans import open_field, plan_of

Keys = dict[str, Any]

ON_CPU = ("--devices", "cpu", "--threads", "1")
ORIGIN = (0, 0, 0)
PHANTOM = water((6, 4, 5), (20, 20, 20))
SOURCES = [
    {"particle": "electron", "energy_mev": 6, "field_mm": [10, 10], "centre_mm": [-30, 10, -60], "weight": 3},
    {"particle": "electron", "energy_mev": 3, "field_mm": [10, 10], "centre_mm": [50, -30, -60]},
    {"particle": "electron", "energy_mev": 2, "point_mm": [10, 10, 20], "weight": 0},
]
JOB = {"phantom": PHANTOM, "sources": SOURCES, "histories": 30000}
SIX_MV = {"machine": "varian-millennium", "energy_mv": 6, "isocentre_mm": ORIGIN}


def run(folder: Path, job: Keys, *flags: object, out: str = "m.npz", status: int = 0) -> str:
    (folder / "job.json").write_text(json.dumps(job))
    done = bitdose("run", folder / "job.json", "--out", folder / out, *flags, *ON_CPU)
    assert done.returncode == status, done.stderr
    return str(done.stderr)


def matrix_of(folder: Path, job: Keys, *flags: object) -> tuple[np.ndarray, Keys]:
    """Dense, with the file's other arrays."""
    run(folder, job, *flags)
    return scipy.sparse.load_npz(folder / "m.npz").toarray().astype(float), dict(np.load(folder / "m.npz"))


def plain_dose(folder: Path, job: Keys) -> np.ndarray:
    return Run(folder, job).dose.ravel(order="F")


def is_near(dose: np.ndarray, expected: np.ndarray, share_of_highest: float) -> bool:
    return bool(np.abs(dose - expected).max() < share_of_highest * expected.max())


def test_each_column_is_the_dose_of_its_source_alone(tmp_path: Path) -> None:
    matrix, more = matrix_of(tmp_path, JOB)
    assert matrix.shape == (120, 3)
    for column, source in zip(matrix.T, SOURCES, strict=True):
        assert is_near(column, plain_dose(tmp_path, JOB | {"sources": [source | {"weight": 1}]}), 0.02)
    assert list(more["names"]) == ["sources[0]", "sources[1]", "sources[2]"]
    assert list(more["weights"]) == [0.75, 0.25, 0] and more["histories"].sum() == 30000
    assert (more["unit"], more["dose_to"], list(more["voxels"])) == ("Gy per history", "medium", [6, 4, 5])
    assert list(more["y_edges_mm"]) == [-40, -20, 0, 20, 40]
    assert is_near(matrix @ more["weights"], more["total_dose"], 1e-4)
    assert is_near(more["total_dose"], plain_dose(tmp_path, JOB), 0.02)
    highest = more["data"].argmax()
    assert 0 < more["sigma"][highest] < 0.02 * more["data"][highest]


def test_a_matrix_verifies_merges_and_converts(tmp_path: Path) -> None:
    run(tmp_path, JOB)
    assert "identical" in bitdose("verify", tmp_path / "m.record.json", *ON_CPU).stdout
    for part in (1, 2):
        run(tmp_path, JOB, "--channels", "source", "--part", f"{part}/2", out=f"{part}.part")
    assert bitdose("merge", tmp_path / "2.part", tmp_path / "1.part", "--out", tmp_path / "n.NPZ").returncode == 0
    assert (tmp_path / "n.NPZ").read_bytes() == (tmp_path / "m.npz").read_bytes()
    assert bitdose("convert", tmp_path / "m.npz", tmp_path / "c.mha").returncode == 0
    assert (tmp_path / "c.mha").read_bytes().endswith(np.load(tmp_path / "m.npz")["total_dose"].tobytes())


def test_a_phase_space_of_weight_0_has_its_column(tmp_path: Path) -> None:
    header = struct.pack("<5s2i3f3x", b"MODE0", 2, 2, 1, 1, 4)
    photons = [struct.pack("<I6f", 0, 1, x_cm, 1, 0, 0, 1) for x_cm in (-1, 3)]
    (tmp_path / "p.egsphsp1").write_bytes(header + b"".join(photons))
    stream = {"phase_space": "p.egsphsp1"}
    job = JOB | {"sources": [SOURCES[0], stream | {"weight": 0}], "histories": 200000}
    matrix, more = matrix_of(tmp_path, job)
    assert list(more["weights"]) == [1, 0]
    assert is_near(matrix[:, 1], plain_dose(tmp_path, job | {"sources": [stream]}), 0.03)
    assert is_near(matrix[:, 0], plain_dose(tmp_path, job), 0.02)


def test_too_few_histories_are_raised(tmp_path: Path) -> None:
    _, more = matrix_of(tmp_path, JOB | {"sources": SOURCES * 3, "channels": False}, "--histories", 10)
    assert list(more["histories"]) == [8] * 9
    assert "identical" in bitdose("verify", tmp_path / "m.record.json", *ON_CPU).stdout


def test_a_flag_takes_the_channels_away(tmp_path: Path) -> None:
    run(tmp_path, JOB, out="plain.mha")
    run(tmp_path, JOB | {"channels": {"merged_voxels": 2}}, "--channels", "false", out="off.mha")
    assert (tmp_path / "off.mha").read_bytes() == (tmp_path / "plain.mha").read_bytes()
    assert "identical" in bitdose("verify", tmp_path / "off.record.json", *ON_CPU).stdout


def test_parts_without_channels_give_no_matrix(tmp_path: Path) -> None:
    run(tmp_path, JOB, "--part", "1/1", out="1.part")
    done = bitdose("merge", tmp_path / "1.part", "--out", tmp_path / "m.npz")
    assert done.returncode == 2 and "--channels" in done.stderr


def test_a_damaged_matrix_is_refused(tmp_path: Path) -> None:
    _, more = matrix_of(tmp_path, JOB)
    whole = (tmp_path / "m.npz").read_bytes()
    for damaged in (whole[:-40], whole.replace(more["total_dose"].tobytes(), bytes(4 * 120))):
        (tmp_path / "m.npz").write_bytes(damaged)
        done = bitdose("convert", tmp_path / "m.npz", tmp_path / "c.mha")
        assert done.returncode == 2 and "cut short or damaged" in done.stderr


def test_a_scoring_voxel_has_its_energy_over_its_mass(tmp_path: Path) -> None:
    lung = {"min_mm": [-60, -40, -50], "max_mm": [60, 40, -30], "material": "water", "density_g_cm3": 0.25}
    job = JOB | {"phantom": PHANTOM | {"boxes": [lung]}}
    fine = matrix_of(tmp_path, job)[0].reshape(5, 4, 6, 3)
    box = {"min_mm": [-60, -40, -50], "max_mm": [1, 40, 50]}
    coarse, more = matrix_of(tmp_path, job | {"channels": {"merged_voxels": [2, 1, 2], "box": box}})
    assert list(more["z_edges_mm"]) == [-50, -10, 30, 50] and list(more["voxels"]) == [3, 4, 3]
    densities = np.array([0.25, 1, 1, 1, 1])
    energies = np.add.reduceat(np.einsum("zyxc,z->zyxc", fine[:, :, ::2] + fine[:, :, 1::2], densities), [0, 2, 4])
    expected = np.einsum("zyxc,z->zyxc", energies, 1 / np.array([2.5, 4, 2]))
    expected[:, :, 2] = 0
    assert is_near(coarse, expected.reshape(-1, 3), 0.02)
    assert is_near(coarse @ more["weights"], more["total_dose"], 1e-4)
    assert "identical" in bitdose("verify", tmp_path / "m.record.json", *ON_CPU).stdout


def test_structures_mask_the_rows(tmp_path: Path) -> None:
    make_case(tmp_path, None, pixel_mm=16, slice_mm=16)
    source = {"plan": "RP.dcm", "machine": "varian-millennium"}
    job = {"phantom": {"ct": "CT", "structures": "RS.dcm"}, "source": source, "histories": 200000}
    whole = matrix_of(tmp_path, job)[0].sum(axis=1)
    masked = matrix_of(tmp_path, job | {"channels": {"structures": ["gtv"]}})[0].sum(axis=1)
    inside = masked > 0
    assert 0 < inside.sum() < 100 and whole[inside].mean() > 5 * whole[whole > 0].mean()
    assert masked.sum() == pytest.approx(whole[inside].sum(), rel=0.05)
    assert "channels.structures[0]" in run(tmp_path, job | {"channels": {"structures": ["Nose"]}}, status=2)


def plan_job(folder: Path, plan: Any, **keys: object) -> Keys:
    save(plan, folder / "RP.dcm")
    source = {"plan": "RP.dcm", "machine": "varian-millennium", **keys}
    return {"phantom": water(), "source": source, "histories": 400000}


def two_beams() -> Any:
    beams = [open_field(f"G{deg}", (-40, 40, -40, 40), angles_deg=(deg, 0, 0), isocentre_mm=ORIGIN) for deg in (0, 90)]
    plan = plan_of(beams, fractions=3)
    plan.FractionGroupSequence[0].ReferencedBeamSequence[1].BeamMeterset = 50
    return plan


def test_a_plan_has_a_column_for_each_beam_in_gray(tmp_path: Path) -> None:
    job = plan_job(tmp_path, two_beams())
    matrix, more = matrix_of(tmp_path, job)
    assert (list(more["names"]), more["unit"], list(more["weights"])) == (["beam 1", "beam 2"], "Gy", [1, 1])
    for number, column in enumerate(matrix.T, 1):
        assert is_near(column, plain_dose(tmp_path, job | {"source": job["source"] | {"beams": [number]}}), 0.05)
    by_point, more = matrix_of(tmp_path, job, "--channels", "control_point")
    assert list(more["names"]) == ["beam 1 point 0", "beam 2 point 0"] and is_near(by_point, matrix, 0.05)


def test_a_beam_of_two_fraction_groups_is_one_column(tmp_path: Path) -> None:
    plan = two_beams()
    plan.FractionGroupSequence.append(two_beams().FractionGroupSequence[0])
    boost = plan.FractionGroupSequence[1]
    boost.FractionGroupNumber, boost.NumberOfFractionsPlanned, boost.NumberOfBeams = 2, 6, 1
    del boost.ReferencedBeamSequence[0]
    job = plan_job(tmp_path, plan, fraction_group="all")
    apart, more = matrix_of(tmp_path, job, "--channels", "source")
    assert list(more["names"]) == ["group 1 beam 1", "group 1 beam 2", "group 2 beam 2"]
    joined, more = matrix_of(tmp_path, job)
    assert list(more["names"]) == ["beam 1", "beam 2"]
    assert joined.sum(axis=0) == pytest.approx([apart[:, 0].sum(), apart[:, 1:].sum()], rel=0.02)
    assert "identical" in bitdose("verify", tmp_path / "m.record.json", *ON_CPU).stdout


def test_a_uniform_map_gives_the_open_field(tmp_path: Path) -> None:
    machine = generic_machine(tmp_path, "varian-millennium")
    # Each changes the energy by about a tenth.
    machine["beams"][0] |= {"jaw_offsets_mm": [2, 1], "backscatter_per_mm": [0.001, 0.001]}
    machine["beams"][0]["jaw_transmission"] = 0  # a map has none
    angles = {"gantry_deg": 30, "collimator_deg": 20, "couch_deg": 10}
    field = open_field("Open", (-10, 50, -40, 0), isocentre_mm=ORIGIN, angles_deg=tuple(angles.values()))
    planned = run_plan(tmp_path, plan_of([field], monitor_units=70, fractions=1), machine, histories=1e6)
    pixels = {"pixels": [3, 4], "pixel_mm": [20, 10], "centre_mm": [20, -20], "monitor_units": 70}
    job = planned.job | {"source": SIX_MV | angles | {"machine": "machine.json", "fluence_map": pixels}}
    expected, mapped = planned.dose.ravel(order="F"), plain_dose(tmp_path, job)
    assert mapped.sum() == pytest.approx(expected.sum(), rel=0.01) and is_near(mapped, expected, 0.02)
    matrix, more = matrix_of(tmp_path, job)
    assert (more["unit"], list(more["weights"])) == ("Gy per MU", [70] * 12)
    assert 70 * matrix.sum() == pytest.approx(expected.sum(), rel=0.01)


def test_a_map_runs_along_x_from_the_lowest_y(tmp_path: Path) -> None:
    job = {"phantom": water((3, 1, 2)), "histories": 60000}
    pixels = {"pixel_mm": 40, "monitor_units": [[1, 0, 2], [0, 3, 0]]}
    mapped, more = matrix_of(tmp_path, job | {"source": SIX_MV | {"fluence_map": pixels}})
    assert list(mapped.argmax(axis=0)) == list(range(6))  # at gantry 0, X is x and Y is z
    assert list(more["weights"]) == [1, 0, 2, 0, 3, 0] and more["names"][4] == "source beamlet 4"
    sides = [[x, x + 40, y, y + 40] for y in (-40, 0) for x in (-60, -20, 20)]
    listed = {"beamlets": sides, "monitor_units": [1, 0, 2, 0, 3, 0]}
    assert (matrix_of(tmp_path, job | {"source": SIX_MV | listed})[0] == mapped).all()


def test_a_file_that_many_sources_name_is_read_once(tmp_path: Path) -> None:
    (tmp_path / "s.json").write_text(json.dumps({"edges_mev": [1, 2], "weights": [1]}))
    sources = [{"particle": "electron", "spectrum": "s.json", "point_mm": [0, 0, 0]}] * 2000
    matrix, _ = matrix_of(tmp_path, JOB | {"sources": sources})
    assert matrix.shape[1] == 2000 and (matrix.sum(axis=0) > 0).all()
    assert len(json.loads((tmp_path / "m.record.json").read_text())["inputs"]) == 1


ONE = {"beamlets": [[0, 5, 0, 5]]}


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"channels": "beam"}, "channels: only a plan and"),
        ({"channels": "beamlet"}, "channels: the job has no beamlets"),
        ({"channels": {"thinning_percent": 11}}, "channels.thinning_percent"),
        ({"channels": {"shared_random_numbers": True, "even_histories": False}}, "shared_random_numbers"),
        ({"channels": {"structures": "PTV"}}, "has no structures"),
        ({"channels": {"box": {"min_mm": [60, 0, 0], "max_mm": [70, 1, 1]}}}, "no voxel lies within"),
        ({"sources": [SIX_MV | ONE, SOURCES[0]]}, "sources[1]: a machine's beamlets do not go"),
        ({"sources": [SOURCES[0], SIX_MV | ONE]}, "sources[1]: a machine's beamlets do not go"),
        ({"sources": [SIX_MV | ONE | {"energy_mv": 7}]}, "sources[0].energy_mv"),
        ({"sources": [SIX_MV | ONE | {"monitor_units": [-1]}]}, "monitor_units[0]"),
        ({"sources": [SIX_MV | ONE | {"jaws_mm": [0, 4, 0, 5]}]}, 'behind "jaws_mm"'),
        ({"sources": [SIX_MV | {"beamlets": [[5, 0, 0, 5]]}]}, "beamlets[0]"),
        ({"sources": [SIX_MV | {"beamlets": [[0, 201, 0, 5]]}]}, "largest field"),
        ({"sources": [SIX_MV | {"fluence_map": {"pixel_mm": 5, "monitor_units": [[1, 1], [1]]}}]}, "monitor_units[1]"),
        ({"sources": [SIX_MV | {"fluence_map": {"pixel_mm": 1, "pixels": [400, 400]}}]}, "limit of 100000"),
    ],
)
def test_what_cannot_be_scored_is_refused_by_name(tmp_path: Path, change: Keys, words: str) -> None:
    assert words in run(tmp_path, JOB | change, status=2)
    assert not (tmp_path / "m.npz").exists()
