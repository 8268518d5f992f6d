"""The Python package's linac and clinic. The other bindings are held against the figures that are checked here."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import clinic_work
import numpy as np
import pytest
from conftest import JOB


@pytest.fixture(scope="module")
def engine(bitdose):
    return bitdose.Engine("cpu", threads=1)


def test_the_figures_of_a_check_are_those_of_its_report(work):
    report = json.loads((work.out / "qa/report.json").read_text())
    assert report["verdict"] == "not compared" and work.rows("qa")[0][:2] == [0, 3000]
    assert work.rows("qa")[0][-1] == report["warnings"][0]
    for row, check in zip(work.rows("check"), report["checks"], strict=True):
        stated = [check["name"], check["value_percent"], check["limit_percent"], check["kind"] == "gamma"]
        assert row == pytest.approx([*stated, check["passes"]], rel=1e-4)
    doses = [(item, item[side]) for side in ("computed", "planned") for item in report["structures"]]
    for row, (structure, dose) in zip(work.rows("dvh"), doses, strict=True):
        stated = [dose[f"{name}_gy"] for name in ("mean", "min", "max", "d98", "d95", "d50", "d2")]
        assert [row[0], row[2], *row[4:11]] == pytest.approx(
            [structure["name"], structure["volume_cm3"], *stated], 1e-4
        )


def test_a_comparison_finds_what_was_planted(work):
    points, passed, *_, high_dose_percent, least_gamma = work.rows("gamma")[0]
    assert passed < points <= 100 and high_dose_percent == pytest.approx(12.5, abs=0.01) and least_gamma == -1


def test_leaves_pass_the_open_side_and_little_else(work):
    *_, open_side, behind = work.rows("linac")[0]
    assert open_side == 1 and behind == pytest.approx(np.exp(-0.0443 * 17 * 6.5), rel=0.1)  # XCOM's tungsten at 2 MeV


def test_the_files_are_written(work):
    assert (work.out / "profile.png").read_bytes().startswith(b"\x89PNG")
    assert "é" in (work.out / "profile.csv").read_text()
    assert json.loads((work.out / "fitted.json").read_text())["name"] == "A"


def test_a_log_is_told_and_matched_and_the_beam_that_it_lacks_is_named(bitdose, clinic_inputs, tmp_path):
    import dicom_objects  # the fixture has put these on the path
    import made_up_logs
    import rt_plans

    clinic = bitdose.clinic
    plan = rt_plans.plan_of([rt_plans.open_field("Front"), rt_plans.open_field("Side", angles_deg=(90, 0, 0))])
    plan.SOPInstanceUID = dicom_objects.uid_of("two fields")
    dicom_objects.save(plan, tmp_path / "case/RP.dcm")
    path = tmp_path / "side.bin"
    side = made_up_logs.logged_beams(plan, 4)[1:]
    path.write_bytes(made_up_logs.trajectory_log(side, "4.0", f"Plan UID:\t{plan.SOPInstanceUID}\r\n"))
    assert clinic.log_format(path) == clinic.LogFormat.TRAJECTORY
    assert clinic.log_format(tmp_path / "case/RP.dcm") == clinic.LogFormat.NONE
    facts = clinic.log_facts(path, "linac/7_Plan_Side_20250131140509.bin")
    assert (facts["time"], facts["names_patient"], facts["plan_uid"]) == ("20250131140509", True, plan.SOPInstanceUID)
    log = clinic.DeliveryLog(path)
    assert (log.plan_uid, log.gives_dose) == (plan.SOPInstanceUID, True)
    assert log.why_not_of(clinic.Plan.read(tmp_path / "case")) is None
    assert "another plan" in log.why_not_of(clinic.Plan.read(clinic_inputs / "case"))
    qa = clinic.Qa()
    for key, value in {"phantom": "100", "voxel_mm": 20, "log": path}.items():
        qa.set(key, value)
    qa.read(tmp_path / "case", "varian-millennium", tmp_path / "out")
    assert qa.undelivered_beams() == ['beam 1 "Front"']


def test_what_progress_raises_cancels_a_check(bitdose, engine, clinic_inputs, tmp_path):
    qa = clinic_work.checked_plan(bitdose.clinic, clinic_inputs, tmp_path, histories="1e12")
    with pytest.raises(ZeroDivisionError):
        qa.run(engine, progress=lambda now: now.histories_done / 0)
    assert not list((tmp_path / "qa").iterdir())


def test_a_canceller_ends_the_calls_of_the_thread_that_watches_it(bitdose, engine, clinic_inputs, tmp_path):
    clinic = bitdose.clinic
    noise = np.random.default_rng(1).random((100, 100, 100))
    near, far = (clinic.Dose(clinic.DoseGrid(voxels=(100,) * 3, voxel_mm=(1, 1, 1), values=noise + v)) for v in (0, 50))
    near.save(tmp_path / "near.mha")
    qa = clinic_work.checked_plan(clinic, clinic_inputs, tmp_path, histories="1e12")
    endless = clinic.GammaOptions(distance_mm=100, max_gamma=100, threads=2)
    measurements = Path(__file__).parents[1] / "releases/0.2.0/CLINIC.json"
    for work in (
        lambda: near.compare(far, endless),
        lambda: qa.run(engine),
        lambda: clinic.commission(tmp_path / "never.json", measurements, engine, effort=100),
    ):
        canceller = clinic.Canceller()
        threading.Timer(0.2, canceller.cancel).start()
        with pytest.raises(bitdose.CancelledError), canceller.watched():
            work()

    plot = clinic.Plot()
    plot.add(near, "near")
    for work in (
        lambda: clinic.Dose.read(tmp_path / "near.mha"),
        lambda: clinic.convert(tmp_path / "near.mha", tmp_path / "never.3ddose"),
        lambda: clinic.JobFile(JOB),
        lambda: plot.write(tmp_path / "never.png"),
    ):
        with pytest.raises(bitdose.CancelledError), canceller.watched():
            work()
    assert not list(tmp_path.glob("never*")) and clinic.JobFile(JOB)


def test_of_two_handles_on_one_checkpoint_the_stale_one_saves_nothing(bitdose, engine, tmp_path):
    job = bitdose.clinic.JobFile(JOB)
    first, second = (bitdose.clinic.CheckpointFile(tmp_path / "state") for _ in range(2))

    def run_a_while(checkpoint):
        options = bitdose.RunOptions(histories=1e11, checkpoint=checkpoint)
        run = engine.start(job, options)
        run.wait(progress=lambda now: now.histories_done and run.cancel())

    with pytest.raises(bitdose.CancelledError):
        run_a_while(first)
    saved = (tmp_path / "state").read_bytes()
    with pytest.raises(bitdose.BitdoseError, match="another run has saved"):
        run_a_while(second)
    assert (tmp_path / "state").read_bytes() == saved


def test_arrays_of_another_shape_are_refused(bitdose):
    head = bitdose.Head(isocentre_mm=1000, x_jaw_mm=400, y_jaw_mm=320)
    rows = {"isocentres_mm": np.zeros((2, 3)), "angles_deg": np.zeros((2, 3)), "jaws_mm": np.zeros((4, 2))}
    with pytest.raises(ValueError, match=r"jaws_mm: expected the shape \(2, 4\)"):
        bitdose.Job().add_delivery(head, bitdose.Delivery(patient_position="HFS", monitor_units=[0, 1], **rows))
    clinic = bitdose.clinic
    dose = clinic.Dose(clinic.DoseGrid(voxels=(3, 2, 1), voxel_mm=(1, 1, 1), values=np.ones((1, 2, 3))))
    with pytest.raises(ValueError, match="mask: expected the shape"):
        dose.compare(dose, clinic.GammaOptions(mask=np.ones((3, 2, 1))))


def test_what_a_stream_raises_is_reported(bitdose):
    with pytest.raises(bitdose.BitdoseError, match="ZeroDivisionError"):
        bitdose.Job().add_stream(bitdose.Stream(count=1, read=lambda first, count: 1 / first))


def test_a_stream_is_let_go_with_its_job_or_at_exit(with_package):
    program = """if True:
        import bitdose as b, weakref
        page = b.Particles(particles=[0], energies_mev=[1], positions_mm=[[0, 0, 0]], directions=[[0, 0, 1]])
        def reader(): return lambda first, count: page
        freed, kept, read = b.Job(), b.Job(), reader()
        freed.add_stream(b.Stream(count=1, read=read))
        kept.add_stream(b.Stream(count=1, read=reader()))
        read = weakref.ref(read)
        assert read()
        freed.close()
        assert not read()
    """
    done = subprocess.run([sys.executable, "-c", program], env=with_package, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_result_of_another_job_is_not_written(bitdose, engine, tmp_path):
    ours, other = (bitdose.clinic.JobFile(JOB) for _ in range(2))
    for job in (ours, other):
        job.set("histories", "500")
    other.set("step_scale", "0.5")
    result = engine.run(other, other.run_options())
    with pytest.raises(bitdose.BitdoseError, match="result: is of another job"):
        ours.write_dose(tmp_path / "dose.mha", result)
    assert not list(tmp_path.iterdir())
    other.write_dose(tmp_path / "dose.mha", result)
