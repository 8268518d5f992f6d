"""The JSON Schemas, against the project's own files and the readers."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from make_case import make_case
from plan_runs import COUCH, ROOT, Run, bitdose, generic_machine, water

SCHEMAS = {name: json.loads((ROOT / f"schemas/{name}.schema.json").read_text()) for name in ("job", "machine")}
UNKNOWN = {"zzzzzzzzzzzzzzzzzzzzzzzzzzzzzz": 1}
BEAM = {"particle": "photon", "energy_mev": 1, "field_mm": [1, 1]}


def errors(schema, document):
    return [
        f"{error.json_path}: {error.message}" for error in Draft202012Validator(SCHEMAS[schema]).iter_errors(document)
    ]


def parsed(text):
    """Jobs may hold comments."""
    return json.loads(re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda match: match[1] or "", text, flags=re.S))


def our_jobs():
    folders = ("apps", "cases", "examples", "tests/jobs", "validation")
    texts = [path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.json")]
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        texts += re.findall(r"```jsonc?\n(.*?)```", page.read_text(), flags=re.S)
    return [parsed(text) for text in texts if re.search(r'"phantom":\s*\{', text) and '"source' in text]


def known_keys(said):
    return set(said.strip().partition("unknown key; expected one of ")[2].split(", "))


def closed_objects(schema):
    parts = {"": SCHEMAS[schema], **SCHEMAS[schema]["$defs"]}
    return {name: set(part["properties"]) for name, part in parts.items() if part.get("additionalProperties") is False}


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_schema_is_one(name):
    Draft202012Validator.check_schema(SCHEMAS[name])


def test_our_jobs_are_valid():
    jobs = our_jobs()
    assert len(jobs) > 30
    assert [error for job in jobs for error in errors("job", job)] == []


@pytest.mark.parametrize(
    "change",
    [
        {"sources": [BEAM]},
        {"histories": 0},
        {"phantom": {}},
        {"source": {"plan": "RP.dcm"}},
        {"source": BEAM | {"point_mm": [0, 0, 0]}},
    ],
)
def test_schema_and_reader_both_refuse(tmp_path, change):
    job = json.loads(json.dumps({"phantom": water(), "source": BEAM, "histories": 1}))
    assert not errors("job", job)
    assert errors("job", job | change)
    assert Run(tmp_path, job | change).refusal


def test_the_generic_machines_are_valid(tmp_path):
    names = bitdose("machine").stdout.split()
    assert {"varian-millennium", "varian-hd120", "elekta-agility", "varian-halcyon"} <= set(names)
    assert [error for name in names for error in errors("machine", generic_machine(tmp_path, name))] == []


def test_the_manual_s_machine_is_valid_and_is_read(tmp_path):
    text = re.findall(r"```json\n(.*?)```", (ROOT / "docs/physicist/machines.md").read_text(), flags=re.S)[0]
    assert errors("machine", parsed(text)) == []
    (tmp_path / "manual.json").write_text(text)
    assert generic_machine(tmp_path, tmp_path / "manual.json")["name"] == parsed(text)["name"]


def test_the_job_schema_has_the_keys_of_the_reader(tmp_path):
    make_case(tmp_path, None, pixel_mm=16, slice_mm=16)
    (tmp_path / "one.egsphant").write_text("1\nH2O\n1\n1 1 1\n0 1\n0 1\n0 1\n1\n\n1.0\n")
    places = {
        "": UNKNOWN,
        "phantom": {"phantom": UNKNOWN},
        "edges": {"phantom": {"material": "water", "edges_mm": UNKNOWN}},
        "box": {"phantom": water() | {"boxes": [UNKNOWN]}},
        "override": {"phantom": {"ct": "CT", "structures": "RS.dcm", "overrides": {"GTV": UNKNOWN}}},
        "medium": {"phantom": {"file": "one.egsphant", "media": {"H2O": UNKNOWN}}},
        "material": {"materials": {"mine": UNKNOWN}},
        "plan": {"source": {"plan": "RP.dcm"} | UNKNOWN},
        "source": {"source": UNKNOWN},
        "beamlets": {"source": {"machine": "varian-hd120"} | UNKNOWN},
        "fluence_map": {"source": {"machine": "varian-hd120", "fluence_map": UNKNOWN}},
        "channels": {"channels": UNKNOWN},
        "mask_box": {"channels": {"box": UNKNOWN}},
        "spectrum": {"source": {"particle": "photon", "spectrum": UNKNOWN}},
        "volume": {"source": {"particle": "photon", "energy_mev": 1, "volume": UNKNOWN}},
        "listed_particle": {"source": {"particles": [UNKNOWN]}},
    }
    job = {"phantom": water(), "source": BEAM, "histories": 1}
    known = {name: known_keys(Run(tmp_path, job | change).refusal) for name, change in places.items()}
    known["source"] |= known_keys(Run(tmp_path, job | {"source": {"phase_space": "a"} | UNKNOWN}).refusal)
    known["source"].discard("plan")
    assert known == closed_objects("job")


def test_the_machine_schema_has_the_keys_of_the_reader(tmp_path):
    machine = generic_machine(tmp_path, "varian-millennium")
    photons, electrons = machine["beams"][0], machine["beams"][-1]
    places = {
        "": machine,
        "collimators": machine["collimators"],
        "couch": machine.setdefault("couch", dict(COUCH)),
        "layer": machine["collimators"]["layers"][0],
        "cones": machine["collimators"]["cones"],
        "cone_size": machine["collimators"]["cones"]["sizes"][0],
        "beam": photons,
        "cone_correction": photons.setdefault("cone_corrections", [{"diameter_mm": 5, "factor": 1}])[0],
        "wedge": photons["wedges"][0],
        "dynamic_wedge": photons["dynamic_wedge"],
        "calibration": photons["calibration"],
        "emitter": photons["emitters"][0],
        "spectrum": photons["emitters"][0]["spectrum"],
        "applicator": electrons["applicator"],
        "other_applicator": electrons["other_applicators"][0],
        "scatter": electrons["emitters"][-1]["scatter"],
    }
    known = {}
    for name, place in places.items():
        place |= UNKNOWN
        (tmp_path / "odd.json").write_text(json.dumps(machine))
        known[name] = known_keys(bitdose("machine", tmp_path / "odd.json", "--out", tmp_path / "out.json").stderr)
        place.popitem()
    assert known == closed_objects("machine")


def test_the_qa_settings_schema_has_the_keys_of_the_reader(tmp_path):
    """The reader names the first key that it does not know, and counts those that it knows."""
    schema = json.loads((ROOT / "schemas/qa-settings.schema.json").read_text().replace("job.schema.json#", "#/job"))
    (tmp_path / "odd.json").write_text(json.dumps(dict.fromkeys(schema["properties"], 1) | UNKNOWN))
    said = bitdose("qa", tmp_path, "--machine", "varian-hd120", "--out", tmp_path, "--settings", tmp_path / "odd.json")
    assert f"zzz: unknown key; expected one of {len(schema['properties'])} names, of which the nearest" in said.stderr
    validator = Draft202012Validator(schema | {"job": SCHEMAS["job"], "$defs": SCHEMAS["job"]["$defs"]})
    for path in ("tests/releases/0.2.0/settings.json", "tests/hard_input/cases/qa-settings/good-all.json"):
        validator.validate(json.loads((ROOT / path).read_text()))
    assert not validator.is_valid({"dose_to": "bone"})
