"""Patients, plans and machines as objects: they give the bits of their files, and are guarded by the same rules."""

import copy
import ctypes as ct
import json
import pickle
import re
import shutil
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pydicom
import pytest
from conftest import needs, output
from export_arrays import case_of_arrays, ct_image
from headers import ROOT

sys.path.insert(0, str(ROOT / "examples/qa"))
import dicom_objects  # noqa: E402
import make_case  # noqa: E402
import rt_plans  # noqa: E402
import thorax  # noqa: E402

MACHINE = "varian-millennium"
KEYS = {"phantom": {"voxel_mm": 16}, "histories": 2000}
WATER = {"voxels": [2, 2, 2], "voxel_mm": 50, "corner_mm": [-50, -50, -50], "material": "water"}
SCAN = np.random.default_rng(1).normal([[[-1000]], [[-1000]], [[0]], [[100]]], 60, (4, 20, 20))


@pytest.fixture(scope="module")
def clinic(bitdose):
    return bitdose.clinic


@pytest.fixture(scope="module")
def engine(bitdose):
    return bitdose.Engine("cpu", threads=1)


def file_job(clinic, folder, **keys):
    phantom = {"ct": folder, "structures": folder / "RS.dcm"} | KEYS["phantom"]
    return clinic.JobFile(KEYS | {"phantom": phantom, "source": {"plan": folder / "RP.dcm", "machine": MACHINE}} | keys)


def write_export(clinic, engine, folder, position, beams):
    make_case.make_case(folder, None, position, beams, pixel_mm=8, slice_mm=8)
    whole = {"ct": folder, "voxel_mm": 16}
    dose_gy = engine.run(file_job(clinic, folder, phantom=whole, seed=7, histories=20000)).dose_gy()
    body = thorax.BODY.holds(np.stack([thorax.plane_mm("HFS", 16, z) for z in thorax.centres_mm(160, 16)]))
    dicom_objects.save(make_case.rt_dose(dose_gy * body, 16, position), folder / "RD.dcm")
    return folder


@pytest.fixture(scope="module")
def export(clinic, engine, tmp_path_factory):
    beams = [rt_plans.open_field("Front"), rt_plans.open_field("Side", angles_deg=(270, 10, 0))]
    return write_export(clinic, engine, tmp_path_factory.mktemp("export"), "HFS", beams)


@pytest.fixture
def case(clinic, export):
    return clinic.Case.read(export, MACHINE)


def findings(qa):
    doses = [(one.name, one.mean_gy, one.d95_gy) for planned in (False, True) for one in qa.dvhs(planned=planned)]
    return qa.summary.verdict, qa.summary.histories, qa.checks(), qa.reasons(), doses


def check_routes_agree(clinic, engine, folder, out, **settings):
    """By the dose hashes in the records, and all the findings."""
    by_files = clinic.Qa()
    for key, value in settings.items():
        by_files.set(key, value)
    by_files.read(folder, MACHINE, out / "files")
    by_files.run(engine)
    assert by_files.checks()
    for name, case in {"read": clinic.Case.read(folder, MACHINE), "arrays": case_of_arrays(clinic, folder)}.items():
        qa = case.check(engine, out / name, **settings)
        assert findings(qa) == findings(by_files)
        written = clinic.Dose.read(out / "files/dose.dcm").grid().values
        assert qa.dose().grid().values == pytest.approx(written, abs=1e-6 * written.max())
        hashes = [json.loads((out / one / "dose.record.json").read_text())["dose_hash"] for one in ("files", name)]
        assert hashes[0] == hashes[1]


@pytest.mark.parametrize("position", ["HFS", "FFP", "HFDL"])
def test_arrays_give_the_bits_of_the_files(clinic, engine, tmp_path, position):
    beams = [rt_plans.arc("Through 0", 300, 120, 330), rt_plans.open_field("Kicked", angles_deg=(200, 45, 350))]
    folder = write_export(clinic, engine, tmp_path / "export", position, beams)
    jobs = [
        file_job(clinic, folder),
        clinic.Case.read(folder, MACHINE).job(KEYS),
        case_of_arrays(clinic, folder).job(KEYS),
    ]
    assert len({job.hash() for job in jobs}) == 1
    assert len({engine.run(job).summary.dose_hash for job in jobs}) == 1
    if position == "FFP":
        check_routes_agree(clinic, engine, folder, tmp_path, histories=4000, voxel_mm=16)


def test_a_tilted_ct_of_uneven_slices_gives_the_job_of_its_files(clinic, tmp_path):
    slices = thorax.ct_slices("HFS", 8, 8)
    for index, image in enumerate(slices):
        image.ImageOrientationPatient = [1, 0, 0, 0, 0.96, 0.28]
        image.ImagePositionPatient[2] += index % 3
        dicom_objects.save(image, tmp_path / f"{index}.dcm")
    keys = {"source": {"particle": "photon", "energy_mev": 1, "point_mm": [0, 0, 0]}}
    by_files = clinic.JobFile(keys | {"phantom": {"ct": tmp_path}})
    job = clinic.Case(patient=clinic.Patient(ct_image(clinic, slices[::-1]))).job(keys)
    assert job.hash() == by_files.hash() and "unevenly spaced" in job.notes()[0] and "tilted" in job.notes()[1]


def test_electrons_and_two_layers_of_leaves_give_the_jobs_of_their_files(clinic, tmp_path):
    def hash_of(plan, machine):
        water = {"voxels": [4, 4, 4], "voxel_mm": 50, "corner_mm": [-100] * 3, "material": "water"}
        return clinic.Case(plan=plan, machine=clinic.Machine(machine)).job({"phantom": water}).hash()

    def check(item, machine, **fields):
        dicom_objects.save(rt_plans.plan_of([item]), tmp_path / "RP.dcm")
        read, built = clinic.Plan.read(tmp_path / "RP.dcm"), clinic.Plan(fractions=30)
        common = {"monitor_units": 100, "isocentre_mm": thorax.TUMOUR_MM, "jaws_mm": (-30, 30) * 2}
        built.set_beam(clinic.PlanBeam(patient_position="HFS", **common, **fields))
        expected = hash_of(read, machine)
        read.set_beam(1)
        assert hash_of(built, machine) == hash_of(read, machine) == expected

    cutout_mm = [(-30, -20), (30, -20), (0, 40)]
    electrons = rt_plans.open_field(energy_mv=9)
    electrons.RadiationType, electrons.NumberOfBlocks = "ELECTRON", 1
    electrons.ApplicatorSequence = [dicom_objects.item(ApplicatorID="A10")]
    electrons.BlockSequence = [dicom_objects.item(BlockType="APERTURE", BlockData=np.ravel(cutout_mm).tolist())]
    check(electrons, MACHINE, particle="electron", energy=9, applicator="A10", cutout_mm=cutout_mm)

    layers = {"MLCX1": [-20, 0, 20], "MLCX2": [-30, -10, 10, 30]}
    leaves_mm = {"MLCX1": [-9, -8, 7, 6], "MLCX2": [-5, -6, -7, 8, 9, 10]}
    points = [
        rt_plans.control_point(0, leaves_mm | dict.fromkeys(("ASYMX", "ASYMY"), (-30, 30))),
        rt_plans.control_point(1, {}),
    ]
    fields = {"leaves_mm": np.hstack(list(leaves_mm.values())), "leaf_boundaries_mm": list(layers.values())}
    check(
        rt_plans.beam_of("", points, layers, filter_free=True),
        "varian-halcyon",
        energy=6,
        is_filter_free=True,
        **fields,
    )


@needs("mcs")
def test_csharp_gets_the_same_from_arrays(clinic, engine, case, export, with_libraries, tmp_path):
    sources = [ROOT / "tests/bindings/ObjectsTest.cs", *(ROOT / "bindings/csharp").glob("*.cs")]
    output("mcs", "-unsafe", "-warnaserror", "-out:program.exe", *sources, cwd=tmp_path)
    words = output("mono", "program.exe", export, cwd=tmp_path, env=with_libraries).split()
    result, qa = engine.run(file_job(clinic, export)), case.check(engine, histories=4000, voxel_mm=16)
    assert words[:3] == [result.summary.job_hash, result.summary.dose_hash, str(qa.summary.verdict.value)]
    figures = [*(check.value_percent for check in qa.checks()), case.patient.dvh("PTV", result).mean_gy]
    assert [float(word) for word in words[3:]] == figures


def test_what_is_read_can_be_given_back(clinic, engine, tmp_path):
    turn = [rt_plans.control_point(0, {"ASYMX": (-9, 9), "ASYMY": (-9, 9)}, GantryRotationDirection="CC")]
    whole_turn = rt_plans.beam_of(
        "Turn", [*turn, rt_plans.control_point(1, {}, GantryAngle=180)], angles_deg=(180, 0, 0)
    )
    whole_turn.BeamType = "DYNAMIC"
    make_case.make_case(tmp_path, None, "HFS", [*rt_plans.two_arcs(), whole_turn], pixel_mm=8, slice_mm=8)
    case = clinic.Case.read(tmp_path, MACHINE)
    before = case.job(KEYS).hash()
    plan = clinic.Plan(**vars(case.plan.info))
    for beam in case.plan.beams:
        plan.set_beam(beam)
    patient = clinic.Patient(clinic.Image.on(case.patient.geometry, case.patient.values()), **vars(case.patient.info))
    for structure in case.patient.structures:
        patient.set_structure(structure)
    assert (
        clinic.Case(patient=patient, plan=plan, machine=clinic.Machine(case.machine.to_dict())).job(KEYS).hash()
        == before
    )


def test_a_change_changes_just_that(clinic, engine, case):
    plain = engine.run(case.job(KEYS)).dose_gy()
    doubled = copy.deepcopy(case)
    for beam in doubled.plan.beams:
        doubled.plan.set_beam(beam.number, monitor_units=2 * beam.monitor_units)
    job = doubled.job(KEYS)
    assert engine.run(job).dose_gy() == pytest.approx(2 * plain, rel=1e-5)
    assert "the plan was changed after it was read from its files" in job.notes()
    assert np.array_equal(engine.run(case.job(KEYS)).dose_gy(), plain)

    doubled.plan.remove_beam(1)
    case.plan.set_beam(2, monitor_units=200)
    assert doubled.job(KEYS).hash() == case.job(KEYS | {"source": {"beams": [2]}}).hash()
    overridden = case.job(KEYS | {"phantom": {"voxel_mm": 16, "overrides": {"PTV": 2}}}).hash()
    case.patient.set_structure("ptv", density_g_cm3=2)
    assert case.job(KEYS).hash() == overridden
    before = case.job(KEYS).hash()
    case.patient.set_values(case.patient.values())
    assert case.job(KEYS).hash() == before
    case.patient.set_values(np.zeros(case.patient.geometry.shape))
    assert case.job(KEYS).hash() != before
    with pytest.raises(ValueError, match="read-only"):
        case.plan.beams[0].gantry_deg[0] = 5


def test_a_mask_is_kept_to_the_voxel(clinic, bitdose):
    random = np.random.default_rng(1)
    patient = clinic.Patient(clinic.Image(values=np.zeros((9, 7, 8)), voxel_mm=(2, 3, 4), origin_mm=(5, -6, 7)))
    speckled = random.random((9, 7, 8)) < 0.5
    every_second = np.zeros((9, 7, 8), bool)
    every_second[::2] = True
    for mask in (speckled, every_second):
        patient.set_structure(clinic.Structure(name="A", mask=mask))
        assert patient.mask("A") == pytest.approx(mask, abs=1e-6)
    turned = clinic.Image(
        values=speckled[:, ::-1].transpose(0, 2, 1),
        voxel_mm=(3, 2, 4),
        origin_mm=(5, 12, 7),
        directions=[(0, -1, 0), (1, 0, 0), (0, 0, 1)],
    )
    patient.set_structure("A", mask=turned)
    assert patient.mask("A") == pytest.approx(speckled, abs=1e-6) and len(patient.structures) == 1
    patient.set_structure(
        "A", mask=clinic.Image(values=np.ones((1, 1, 1)), voxel_mm=(16, 21, 12), origin_mm=(12, 3, 23))
    )
    patient.set_structure("A", kind="PTV")
    assert patient.mask("A").sum() == pytest.approx(3 * 7 * 8)
    patient.set_structure("A", mask=speckled)
    coarse = bitdose.Geometry(voxels=(1, 1, 1), voxel_mm=(16, 21, 36), corner_mm=patient.geometry.corner_mm)
    assert patient.mask("A", coarse).item() == pytest.approx(speckled.mean(), rel=1e-5)

    mirrored = clinic.Patient(turned)
    assert np.array_equal(mirrored.values(), speckled)
    with pytest.raises(ValueError, match="could lie as the patient's image did"):
        mirrored.set_structure(clinic.Structure(name="A", mask=speckled))


def test_a_histogram_is_that_of_the_dose(clinic, case):
    geometry = case.patient.geometry
    ramp = np.broadcast_to(100 + geometry.centres_mm()[0], geometry.shape)
    dvh = case.patient.dvh("PTV", clinic.Dose(clinic.Image.on(geometry, ramp), "gray"))
    centre_gy, radius_mm = 100 + thorax.TUMOUR_MM[0], thorax.TARGET_RADIUS_MM
    assert (dvh.mean_gy, dvh.d50_gy) == pytest.approx((centre_gy, centre_gy), abs=0.2)
    assert dvh.volume_cm3 == pytest.approx(4 / 3 * np.pi * radius_mm**3 / 1000, rel=0.05)
    assert dvh.volume_cm3 == pytest.approx(case.patient.mask("PTV").sum() * 0.8**3, rel=1e-4)
    assert np.interp(
        centre_gy + radius_mm / 2, np.arange(dvh.volume_percent.size) * dvh.bin_gy, dvh.volume_percent
    ) == pytest.approx(100 * 5 / 32, abs=1)


def test_a_patient_of_densities_has_just_those(clinic):
    densities = np.linspace(0.1, 2, 24, dtype=np.float32).reshape(2, 3, 4)
    patient = clinic.Patient(clinic.Image(values=densities, voxel_mm=5), has_densities=True)
    source = {"particle": "electron", "energy_mev": 6, "field_mm": [0, 0]}
    job = clinic.Case(patient=patient).job({"phantom": {"material": "water"}, "source": source})
    assert np.array_equal(job.grid().densities_g_cm3, densities) and job.grid().corner_mm == (-2.5,) * 3
    plan = clinic.Plan(fractions=1, patient_id="1")
    plan.set_beam(clinic.PlanBeam(energy=6, monitor_units=1, isocentre_mm=(0, 0, 0), jaws_mm=(-9, 9, -9, 9)))
    case = clinic.Case(plan=plan, machine=clinic.Machine(MACHINE))
    lying = partial(
        clinic.Patient, clinic.Image(values=densities, voxel_mm=5), has_densities=True, patient_position="HFS"
    )
    assert replace(case, patient=lying()).job().dose_unit == "Gy"
    with pytest.raises(ValueError, match="is of the patient with ID"):
        replace(case, patient=lying(patient_id="2")).job()
    with pytest.raises(ValueError, match="has only those of its voxels"):
        patient.set_structure(clinic.Structure(name="A", mask=densities > 1, density_g_cm3=1))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"meterset_weights": (0.1, 1)}, "must start at 0"),
        ({"meterset_weights": (0, -1)}, "falls to -1"),
        ({"meterset_weights": (0, 0)}, "never rises"),
        ({"meterset_weights": (0, 1, 2)}, "expected the shape"),
        ({"jaws_mm": (9, -9, -9, 9)}, "X jaws have crossed"),
        ({"jaws_mm": None}, "neither jaws nor leaves"),
        ({"jaws_mm": (-300, 9, -9, 9)}, "past the largest field"),
        ({"gantry_deg": 800}, "two turns"),
        ({"gantry_deg": np.nan}, "not a finite number"),
        ({"gantry_deg": (181, 179)}, "gantry_direction: is needed"),
        ({"gantry_direction": "clockwise"}, "stands still"),
        ({"couch_deg": (0, 200)}, "may be either way"),
        ({"leaves_mm": np.zeros(80)}, "has 80 leaves, and the machine"),
        ({"leaves_mm": np.zeros(4), "leaf_boundaries_mm": [0, 2, 1]}, "must rise"),
        ({"leaves_mm": np.zeros(6), "leaf_boundaries_mm": [0, 1, 2]}, "boundaries are of 4"),
        ({"leaves_mm": [9, 0, -9, 5], "leaf_boundaries_mm": [-9, 0, 9]}, "the leaves have crossed"),
        ({"fractions": 5}, "this plan gives the beam 30"),
        ({"energy": 7}, "7 MV"),
        ({"particle": "electron"}, "electrons without an applicator"),
        ({"applicator": "C10"}, "photon cone"),
        ({"cutout_mm": [(0, 0), (9, 0), (0, 9)]}, "a block in a photon beam"),
        ({"not_modelled": "a wedge"}, "not modelled: a wedge"),
        ({"wedge_angle_deg": 30}, "wedge_type: is needed"),
        ({"wedge_type": "motorised"}, "wedge_positions: are needed"),
        ({"wedge_type": "dynamic", "wedge_name": "EDW30OUT"}, "but 180° by its name"),
        ({"monitor_units": -1}, "monitor_units"),
        ({"source_axis_mm": 800}, "SourceAxisDistance"),
        ({"bolus_numbers": [99]}, "bolus"),
    ],
)
def test_a_bad_beam_is_refused(case, changes, message):
    with pytest.raises(ValueError, match=message):
        case.plan.set_beam(1, **changes)
        case.job(KEYS)


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ({"applicator": "5mm CC"}, "photon cone"),
        ({"cone_mm": 12}, "photon cone"),
        ({"wedge_type": "dynamic", "wedge_angle_deg": 30}, "dynamic wedge"),
        ({"pitch_deg": 2, "roll_deg": (-1, 1)}, "a tilt of the table"),
        ({"leaves_travel_along_y": True, "leaves_mm": [-9] * 60 + [9] * 60}, "leaves along Y"),
        ({"block_material": "lead", "block_tray_mm": 600, "tray_factor": 0.9, "blocks_hang_below": True}, "a block"),
    ],
)
def test_a_cone_a_block_or_a_tilt_outlives_a_copy_and_is_not_lost_on_an_older_program(bitdose, clinic, changes, lost):
    def job_hash(beam):
        plan = clinic.Plan(fractions=1)
        plan.set_beam(beam)
        return plan, clinic.Case(plan=plan, machine=clinic.Machine(MACHINE)).job({"phantom": WATER}).hash()

    if "block_material" in changes:
        shield = clinic.PlanBlock(corners_mm=[(0, 0), (9, 0), (0, 9)], thickness_mm=50, is_divergent=False)
        hole = clinic.PlanBlock(corners_mm=[(-9, -9), (9, -9), (9, 9), (-9, 9)], is_aperture=True, transmission=0.1)
        changes = changes | {"blocks": [shield, hole]}
    plain = clinic.PlanBeam(
        energy=6, monitor_units=1, isocentre_mm=(0, 0, 0), jaws_mm=(-20, 20, -20, 20), patient_position="HFS"
    )
    plan, expected = job_hash(replace(plain, **changes))
    assert job_hash(plan.beams[0])[1] == expected != job_hash(plain)[1]
    c = bitdose._clinic_c
    older = c.PlanBeam()
    c.plan_beam_init(older, c.PlanBeam.wedge_type.offset)
    bitdose._calls.call(c.plan_get_beam, older, plan._pointer, 0)
    assert lost in older.not_modelled.decode()


def test_a_wedge_from_arrays_is_that_of_a_file(clinic, case, tmp_path):
    wedged = rt_plans.open_field()
    wedged.WedgeSequence = [dicom_objects.item(WedgeType="DYNAMIC", WedgeID="EDW30OUT")]
    for name, beam in (("wedged.dcm", wedged), ("open.dcm", rt_plans.open_field())):
        dicom_objects.save(rt_plans.plan_of([beam]), tmp_path / name)
    read, given = clinic.Plan.read(tmp_path / "wedged.dcm"), clinic.Plan.read(tmp_path / "open.dcm")
    assert (read.beam(1).wedge_type, read.beam(1).wedge_angle_deg) == (clinic.WedgeType.DYNAMIC, 30)
    unwedged = replace(case, plan=given).job(KEYS).hash()
    given.set_beam(1, wedge_type="dynamic", wedge_angle_deg=30, wedge_orientation_deg=180)
    read.set_beam(1, name="Changed")
    assert replace(case, plan=given).job(KEYS).hash() == replace(case, plan=read).job(KEYS).hash() != unwedged
    given.set_beam(1, wedge_type="motorised", meterset_weights=(0, 1), wedge_positions=(1, 1))
    assert given.beam(1).wedge_positions == (1, 1)


def test_two_results_add_up(bitdose, case, engine):
    job = case.job(KEYS | {"channels": True})
    first, second = (job.run(engine, bitdose.RunOptions(histories=500, seed=seed)) for seed in (1, 2))
    both = first + second
    assert np.array_equal(both.dose_gy(), first.dose_gy() + second.dose_gy())
    assert both.sigma_gy() == pytest.approx(np.hypot(first.sigma_gy(), second.sigma_gy()))
    assert (both.summary.histories, both.summary.channel_count, both.shares[0].histories) == (1000, 4, 1000)
    assert np.array_equal(both.matrix().toarray(), np.hstack([first.matrix().toarray(), second.matrix().toarray()]))
    with pytest.raises(ValueError, match="has the seed of the first"):
        both + second
    with pytest.raises(ValueError, match="has other voxels"):
        first + engine.run(case.job(KEYS | {"phantom": {"voxel_mm": 20}, "seed": 3, "histories": 10}))


def test_results_of_other_masks_do_not_add_up(bitdose, engine):
    head = bitdose.Head(isocentre_mm=1000, x_jaw_mm=400, y_jaw_mm=300)
    spot = bitdose.Emitter(distance_mm=0, sigma_mm=(1, 1), fluence_per_mm2_mu=1e7)
    head.add_emitter(bitdose.Emission(particle="photon", energy_mev=2), spot)
    still = {"isocentres_mm": [[0, 0, 0]] * 2, "angles_deg": [[0, 0, 0]] * 2, "jaws_mm": [[-30, 30, -30, 30]] * 2}

    def run(slices, seed):
        job = bitdose.Job()
        job.add_material("water")
        job.set_grid(bitdose.Grid(voxels=(4, 4, 4), voxel_mm=(10, 10, 10), corner_mm=(-20, -20, -20)))
        job.add_delivery(head, bitdose.Delivery(patient_position="HFS", monitor_units=[0, 100], **still))
        job.set_channels(bitdose.Channels(by="beam", rows=np.indices((4, 4, 4))[0] < slices))
        return engine.run(job, bitdose.RunOptions(histories=500, seed=seed))

    assert (run(2, 1) + run(2, 2)).summary.histories == 1000
    with pytest.raises(ValueError, match="in its channels' rows"):
        run(4, 1) + run(2, 2)


def test_a_job_runs_beams_that_differ_in_their_bolus(case, engine):
    case.plan.set_beam(1, bolus_numbers=[7])
    job = case.job(KEYS | {"phantom": {"voxel_mm": 16, "overrides": {"GTV": 2}}})
    assert job.run(engine).summary.histories == KEYS["histories"]
    with pytest.raises(ValueError, match="only JobFile.run computes it"):
        engine.run(job)


def test_a_list_checks_each_plan_with_the_same_keys(clinic, engine, export, tmp_path):
    settings = clinic.Qa()
    for key, value in {"machine": MACHINE, "histories": 100, "voxel_mm": 16}.items():
        settings.set(key, value)
    plans = clinic.QaList(settings, export, tmp_path)
    assert (len(plans), plans.is_of_many) == (1, False)
    outcome = plans.run(0, engine)
    assert (outcome.name, outcome.status) == ("RP", 0) and outcome.verdict != clinic.Verdict.PASS
    assert "RP/report.html" in (tmp_path / "summary.csv").read_text()
    with pytest.raises(ValueError, match="could each deliver it"):
        settings.read(export, ["varian-hd120", "elekta-agility"], tmp_path / "one")


def test_a_wedge_outlives_a_change_and_a_refusal_changes_nothing(clinic, case, tmp_path):
    wedged = rt_plans.open_field()
    wedged.NumberOfWedges = 1
    dicom_objects.save(rt_plans.plan_of([wedged]), tmp_path / "RP.dcm")
    plan = clinic.Plan.read(tmp_path / "RP.dcm")
    plan.set_beam(1, monitor_units=50)
    with pytest.raises(ValueError, match="not modelled: a wedge"):
        replace(case, plan=plan).job(KEYS)
    before = case.job(KEYS).hash()
    with pytest.raises(ValueError, match="dose_gy"):
        case.plan.set_beam(1, monitor_units=5, gantry_deg=5, dose_gy=-1)
    assert case.job(KEYS).hash() == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"slice_origins_mm": [(0, 0, z) for z in (0, 2, 4, 8)]}, "a slice is missing between slice 2"),
        ({"slice_origins_mm": [(0, 0, z) for z in (0, 2, 2, 4)]}, "duplicate slices"),
        ({"values": np.random.default_rng(1).normal(1024, 30, (4, 9, 9))}, "rescale them"),
        ({"values": np.where(SCAN < -1020, -2000, SCAN + 1024)}, "rescale them"),
        ({"values": SCAN.astype(np.int16).astype(np.uint16)}, "need a signed type"),
        ({"values": SCAN.clip(-160, 240)}, "cut off at -160"),
        ({"values": np.rint(np.interp(SCAN, (-160, 240), (0, 255)))}, "cut off at 0"),
        ({"values": SCAN / 1000}, "normalised numbers"),
        ({"values": np.full((4, 9, 9), 1.05)}, "look like densities"),
        ({"values": np.full((4, 9, 9), np.inf)}, "not a finite number"),
        ({"values": np.zeros((9, 9))}, "three dimensions"),
        ({"voxel_mm": (1, -1, 1)}, "voxel_mm"),
        ({"directions": [(1, 0, 0), (0, 1, 0), (0, 1, 0)]}, "one plane"),
    ],
)
def test_a_bad_ct_is_refused(clinic, changes, message):
    with pytest.raises(ValueError, match=message):
        clinic.Patient(clinic.Image(**{"values": np.zeros((4, 9, 9)), "voxel_mm": 2} | changes))


def test_a_drawn_phantom_needs_no_air(clinic):
    ramp = np.zeros((4, 20, 20))
    ramp[0] = np.arange(400).reshape(20, 20)
    for values in (SCAN, SCAN[2:], ramp):
        assert clinic.Patient(clinic.Image(values=values, voxel_mm=2)).values() == pytest.approx(values, abs=0.5)


def test_a_structure_loses_nothing_unawares(clinic, case, export, tmp_path):
    with pytest.raises(ValueError, match="would lose its contours"):
        case.patient.set_structure(clinic.Structure(name="PTV", density_g_cm3=2))

    folder = shutil.copytree(export, tmp_path / "export")
    file = pydicom.dcmread(folder / "RS.dcm")
    number = case.patient.structure("PTV").number
    observation = next(one for one in file.RTROIObservationsSequence if one.ReferencedROINumber == number)
    iron = dicom_objects.item(ROIElementalCompositionAtomicNumber=26, ROIElementalCompositionAtomicMassFraction=1)
    stated = {"ROIPhysicalProperty": "REL_MASS_DENSITY", "ROIPhysicalPropertyValue": 8}
    observation.ROIPhysicalPropertiesSequence = [dicom_objects.item(ROIElementalCompositionSequence=[iron], **stated)]
    file.save_as(folder / "RS.dcm")
    of_iron = clinic.Case.read(folder, MACHINE)
    of_iron.patient.set_structure("PTV", colour=(1, 2, 3))
    assert 'structure "PTV" is its own elements at 8.000 g/cm3' in of_iron.job(KEYS).notes()
    of_iron.patient.set_structure("PTV", density_g_cm3=1)
    assert 'structure "PTV" is water at 1.000 g/cm3' in of_iron.job(KEYS).notes()

    drawn = next(one for one in file.ROIContourSequence if one.ReferencedROINumber == number)
    drawn.ContourSequence[0].NumberOfContourPoints = 10**4
    file.save_as(folder / "RS.dcm")
    case.patient.remove_structure("PTV")
    case.patient.set_structure(clinic.Patient.read(folder).structure("PTV"))
    with pytest.raises(ValueError, match="ContourData holds"):
        case.job(KEYS)

    (folder / "RS.dcm").unlink()
    assert any("lacks the plan's structures" in note for note in clinic.Case.read(folder, MACHINE).job(KEYS).notes())


def test_a_beam_keeps_the_fractions_of_its_group(clinic, tmp_path):
    file = rt_plans.plan_of([rt_plans.open_field("Main"), rt_plans.open_field("Boost")])
    main = file.FractionGroupSequence[0]
    boost = copy.deepcopy(main)
    boost.FractionGroupNumber, boost.NumberOfFractionsPlanned = 2, 5
    del main.ReferencedBeamSequence[1], boost.ReferencedBeamSequence[0]
    file.FractionGroupSequence.append(boost)
    dicom_objects.save(file, tmp_path / "RP.dcm")
    plan = clinic.Plan.read(tmp_path / "RP.dcm")
    plan.set_beam(2, monitor_units=50)
    assert [beam.fractions for beam in plan.beams] == [30, 5]
    clinic.Plan(fractions=5).set_beam(plan.beam(2))
    with pytest.raises(ValueError, match="is 5, and this plan gives the beam 35"):
        clinic.Plan(**vars(plan.info)).set_beam(plan.beam(2))


def test_the_rules_of_a_patient_hold(clinic, export):
    def refusal(change):
        case = case_of_arrays(clinic, export)
        with pytest.raises(ValueError) as raised:
            change(case)
            case.qa()
        return str(raised.value)

    def without_middle(case):
        case.patient.set_structure(
            "Body", contours=[one for one in case.patient.structure("Body").contours if abs(one[0, 2]) > 20]
        )

    def with_plan_of_another(case):
        plan = clinic.Plan(fractions=1, patient_id="another")
        plan.set_beam(case.plan.beams[0])
        replace(case, plan=plan).qa()

    def without_structures(case):
        for structure in case.patient.structures:
            case.patient.remove_structure(structure.name)

    def dose(case, gy, unit):
        case.plan.set_dose(clinic.Dose(clinic.Image(values=np.full((2, 2, 2), gy), voxel_mm=9), unit))

    assert "has no contour from" in refusal(without_middle)
    assert 'the plan of "another"' in refusal(with_plan_of_another)
    assert "has no structures" in refusal(without_structures)
    assert "has no density" in refusal(lambda case: case.patient.set_structure("PTV", kind="support"))
    assert "holds only zeros" in refusal(lambda case: dose(case, 0, "gray"))
    assert "absolute dose, in gray" in refusal(lambda case: dose(case, 1, "relative"))
    case = case_of_arrays(clinic, export)
    case.plan.set_beam(1, ssd_mm=800)
    assert "SSD" in case.qa().reasons()[0]


def test_an_rtdose_says_what_it_is_of(clinic, case, tmp_path):
    planned = case.plan.dose().grid().values
    file = make_case.rt_dose(np.ones((10, 14, 20)), 16)
    file.DoseType = "EFFECTIVE"
    dicom_objects.save(file, tmp_path / "RD.dcm")
    with pytest.raises(ValueError, match="EFFECTIVE"):
        case.plan.set_dose(clinic.Dose.read(tmp_path / "RD.dcm"))
    case.plan.set_dose(clinic.Dose(replace(case.plan.dose().grid(), values=planned / 30)), is_one_fraction=True)
    assert case.plan.dose().grid().values == pytest.approx(planned, rel=1e-6)


def test_a_new_dose_replaces_one_that_lists_its_beams(clinic, case, tmp_path):
    file = make_case.rt_dose(np.ones((10, 14, 20)), 16)
    beams = [dicom_objects.item(ReferencedBeamNumber=number) for number in (1, 2)]
    group = dicom_objects.item(ReferencedFractionGroupNumber=1, ReferencedBeamSequence=beams)
    file.ReferencedRTPlanSequence[0].ReferencedFractionGroupSequence = [group]
    dicom_objects.save(file, tmp_path / "RD.dcm")
    case.plan.set_dose(clinic.Dose.read(tmp_path / "RD.dcm"))
    assert case.plan.dose().grid().values == pytest.approx(1)
    case.plan.set_dose(clinic.Dose(clinic.Image(values=np.full((2, 2, 2), 2), voxel_mm=9), "Gy"), is_one_fraction=True)
    assert case.plan.dose().grid().values == pytest.approx(60)


def test_our_own_dose_is_no_second_opinion(clinic, engine, case):
    case.plan.set_dose(clinic.Dose(engine.run(case.job(KEYS))))
    assert any("itself computed by bitdose" in line for line in case.qa().warnings())


def test_null_is_refused(bitdose):
    c, about_objects = bitdose._clinic_c, r"(patient|plan|machine)_.*|dose_of_.*|job_file_(parse|copy)|qa_(take|dose)"
    functions = [
        one for name, one in vars(c).items() if re.fullmatch(about_objects, name) and one.restype is ct.c_int32
    ]
    assert len(functions) > 25
    for function in functions:
        outputs = [kind._type_() if kind is ct.POINTER(ct.c_void_p) else kind() for kind in function.argtypes[:-1]]
        with pytest.raises(bitdose.BadInputError, match="is NULL"):
            bitdose._calls.call(function, *outputs)


def test_only_a_record_of_files_is_replayed(clinic, engine, case, export, tmp_path):
    keys = KEYS | {"phantom": {"ct": export, "voxel_mm": 16}, "source": {"plan": export / "RP.dcm"}}
    for name, job in {"objects": case.job(KEYS), "files": clinic.Case(machine=case.machine).job(keys)}.items():
        result = engine.run(job)
        result.job.write_dose(tmp_path / f"{name}.dcm", result)
        clinic.Record(tmp_path / f"{name}.record.json").check(result)
    assert clinic.Record(tmp_path / "files.record.json").job().hash() == job.hash()
    with pytest.raises(ValueError, match="only that program can compute it again"):
        clinic.Record(tmp_path / "objects.record.json").job()


def test_a_pickle_has_the_changes_and_knows_its_files(clinic, engine, export, tmp_path):
    folder = shutil.copytree(export, tmp_path / "export")
    for case in (case_of_arrays(clinic, folder), clinic.Case.read(folder, MACHINE)):
        case.plan.set_beam(2, gantry_deg=250)
        case.patient.set_structure(clinic.Structure(name="Bone", mask=case.patient.values() > 200, density_g_cm3=1))
        result = engine.run(case.job(KEYS))
        case_again, result_again = pickle.loads(stored := pickle.dumps((case, result)))
        assert case_again.job(KEYS).hash() == result_again.job.hash() == result.summary.job_hash
        assert np.array_equal(case_again.plan.dose().grid().values, case.plan.dose().grid().values)
    dicom_objects.save(rt_plans.plan_of([rt_plans.open_field()]), folder / "RP.dcm")
    with pytest.raises(Exception, match="files of this Plan have changed"):
        pickle.loads(stored)


def test_the_manual_runs_as_written(export, with_package, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/programmer/objects.md").read_text(), flags=re.S)
    script = "".join(block for block in blocks if "SimpleITK" not in block)
    shutil.copytree(export, tmp_path / "EXPORT")
    quick = re.sub(r'(uncertainty_percent"?[:=] ?)1\b', r"\g<1>20", script)
    printed = output(sys.executable, "-c", quick, cwd=tmp_path, env=with_package | {"OCL_ICD_VENDORS": f"{tmp_path}/"})
    assert "Gy" in printed and (tmp_path / "check/report.html").exists()
