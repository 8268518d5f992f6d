"""Delivery logs find their plan, by any way that they come."""

import pydicom
from dicom_objects import save, uid_of
from exports import Export, two_fields
from made_up_logs import dynalogs, logged_beams, trajectory_log, treatment_record
from running import until


def deliveries(service, patient_id, count):
    return [check for check in service.ended(patient_id, count + 1) if check["kind"] == "delivery"]


def loose(service):
    return {log["name"]: log["reason"] for log in service.get("unplaced")["logs"]}


def test_logs_are_matched_waited_for_and_summed(own, tmp_path):
    export, twin = Export(tmp_path, "ID-logged"), Export(tmp_path, "ID-twin")
    plan = pydicom.dcmread(export.plan)
    front, side = logged_beams(plan)
    own.start()

    def drop_dynalog(time, logged):
        for bank, content in zip("AB", dynalogs(logged, plan.SOPInstanceUID), strict=True):
            (own.data / "inbox" / f"{bank}{time}_ID-logged.dlg").write_bytes(content)

    drop_dynalog("20250130100000", front)
    until(lambda: loose(own) == {"A20250130100000_ID-logged.dlg": "its plan has not come"})
    assert own.send(*export.files)
    until(
        lambda: [line for check in own.checks() for line in check["missing"] if "the log of" in line and "Side" in line]
    )
    drop_dynalog("20250130100200", side)
    [first] = deliveries(own, "ID-logged", 1)
    assert first["verdict"] == "pass" and not loose(own)

    save(treatment_record(plan, [front, side]), tmp_path / "record.dcm")
    assert own.send(tmp_path / "record.dcm")
    assert deliveries(own, "ID-logged", 2)[1]["verdict"] == "pass"

    # A log that names no plan must not go to whichever of two patients has the same fields.
    assert own.send(twin.plan)
    stopped = trajectory_log([front, side.part(0, 0.9)])
    assert own.post("files?name=third_20250203100000.bin", stopped) == {"kind": "log"}
    until(lambda: "several patients" in loose(own)["third_20250203100000.bin"])
    own.post(f"files?name=third_20250203100000.bin&check={first['id']}", stopped)
    last = deliveries(own, "ID-logged", 3)[2]
    report = own.get(f"checks/{last['id']}/report.json")
    assert last["verdict"] == "fail" and report["delivery"]["fractions"] == 3
    assert len(own.get(f"checks/{last['id']}")["logs"]) == 6

    other = two_fields()
    other.BeamSequence[0].ControlPointSequence[0].GantryAngle = 123
    own.post("files?name=other.bin", trajectory_log(logged_beams(other)))
    until(lambda: "fits none" in loose(own)["other.bin"])
    own.post("files?name=999_Plan_Front_20250204100000.bin", trajectory_log([front]))
    until(lambda: loose(own)["999_Plan_Front_20250204100000.bin"] == "its plan has not come")

    # One that names the plan and does not fit it needs attention, and changes no other check.
    stray = treatment_record(plan, [front], "20250205")
    stray.TreatmentSessionBeamSequence[0].ReferencedBeamNumber = 9
    save(stray, own.data / "inbox" / "stray.dcm")
    misfit = until(lambda: [check for check in own.get("checks?view=attention")["checks"] if check["kind"] == "log"])[0]
    assert misfit["patient_id"] == "ID-logged" and "stray.dcm" in misfit["message"]
    assert own.get(f"checks/{last['id']}")["replaced_by"] is None
    own.call("DELETE", f"checks/{own.checks('ID-logged')[0]['id']}")
    assert not own.checks("ID-logged")


def listed_logs(service, count, patient_id=""):
    """The rows of logs that are in no delivery, once there are so many."""

    def probe():
        rows = [check for check in service.checks(patient_id) if check["kind"] == "log"]
        return len(rows) == count and [rows]

    return until(probe)[0]


def test_a_log_that_fits_two_of_a_patients_plans_waits_for_a_user(service, tmp_path):
    export = Export(tmp_path, "ID-revised")
    revision = export.file("RP2", two_fields(), SOPInstanceUID=uid_of("revision"), RTPlanLabel="Revised")
    log = trajectory_log(logged_beams(two_fields()))
    assert service.send(*export.files, revision)
    service.post("files?name=ID-revised_Plan_All_20250130100000.bin", log)
    rows = listed_logs(service, 2, "ID-revised")
    assert all("fits several" in row["message"] for row in rows)

    [earlier] = [row for row in rows if row["plan_label"] != "Revised"]
    assert service.get(f"checks/{earlier['id']}")["can_be_claimed"]
    service.post(f"checks/{earlier['id']}/claim", {})
    listed_logs(service, 0, "ID-revised")
    [delivery] = until(lambda: [one for one in service.checks("ID-revised") if one["kind"] == "delivery"])
    assert delivery["plan_label"] == earlier["plan_label"]
    service.post(f"checks/{delivery['id']}/claim", {}, status=409)

    [revised] = [one for one in service.checks("ID-revised") if one["plan_label"] == "Revised"]
    service.post(f"checks/{revised['id']}/again", {"settings": {"histories": 1000}})
    service.ended("ID-revised")
    service.sign(service.get(f"checks/{revised['id']}"), decision="rejected")
    service.post("files?name=ID-revised_Plan_All_20250131100000.bin", log)
    assert [one["plan_label"] for one in deliveries(service, "ID-revised", 3)] == [earlier["plan_label"]] * 2


def test_a_delivery_is_checked_again_with_its_plans_new_override(service, tmp_path):
    export = Export(tmp_path, "ID-dense")
    assert service.send(*export.files)
    service.post("files?name=ID-dense_Plan_All_20250130100000.bin", trajectory_log(logged_beams(two_fields())))
    [first] = deliveries(service, "ID-dense", 1)
    assert first["verdict"] == "pass"
    [plan] = [check for check in service.checks("ID-dense") if check["kind"] == "plan"]

    def last_after(check, **settings):
        service.post(f"checks/{check['id']}/again", {"settings": settings})
        return deliveries(service, "ID-dense", 1)[-1]

    second = last_after(plan, override=["PTV=3"])
    assert (second["verdict"], second["settings"]) == ("fail", {"override": ["PTV=3"]})
    assert service.get(f"checks/{first['id']}")["replaced_by"] == second["id"]
    assert last_after(plan, override=["PTV=3"], histories=1000)["id"] == second["id"]
    # The page's form sends the inherited settings back as the delivery's own.
    last_after(second, override=["PTV=3"], metal="steel", histories=1000)
    assert last_after(plan, histories=1000)["settings"] == {"metal": "steel"}


def test_a_damaged_log_is_listed_beside_its_plan_until_it_comes_whole(own, tmp_path):
    export = Export(tmp_path, "ID-torn")
    plan = pydicom.dcmread(export.plan)
    beams = logged_beams(plan)
    named = trajectory_log(beams, "4.0", f"Plan UID:\t{plan.SOPInstanceUID}\r\n")
    banks = dynalogs(beams[0], plan.SOPInstanceUID)
    save(treatment_record(plan, beams), tmp_path / "record.dcm")
    record = (tmp_path / "record.dcm").read_bytes()
    own.start()
    own.post("files?name=cut.bin", named[:-100])
    assert own.send(export.plan)
    own.post("files?name=ID-torn_Plan_All_20250201100000.bin", bytes(2000))
    own.post("files?name=B20250202100000.dlg", banks[1])
    own.post("files?name=record.dcm", record[: len(record) // 2], status=400)
    own.post("files?name=unknown.trf", b"")
    assert [row["patient_id"] for row in listed_logs(own, 5)].count("ID-torn") == 4
    related = own.get(f"checks/{own.checks('ID-torn')[0]['id']}")["related"]
    messages = sorted(one["message"] for one in related if one["kind"] == "log")
    for message, words in zip(messages, ("log has not come", "damaged", "cut short", "cut short"), strict=True):
        assert words in message

    own.post("files?name=cut.bin", named)
    own.post("files?name=ID-torn_Plan_All_20250201100000.bin", named)
    own.post("files?name=A20250202100000.dlg", banks[0])
    own.post("files?name=record.dcm", record)
    [nobodys] = listed_logs(own, 1)
    until(lambda: [*loose(own)] == ["unknown.trf"])
    [delivery] = until(lambda: [check for check in own.checks() if check["kind"] == "delivery"])
    until(lambda: len(own.get(f"checks/{delivery['id']}")["logs"]) == 5)
    own.call("DELETE", f"checks/{nobodys['id']}")
    assert not loose(own)
