"""The manual's commands run, its flags exist, and its links lead somewhere."""

import json
import re
import shutil
import subprocess

import pytest
from pages import BITDOSE, ROOT, blocks_of, run_python, run_shell

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def help_of(*command):
    return subprocess.run([BITDOSE, *command, "--help"], capture_output=True, text=True, check=True).stdout


COMMANDS = re.findall(r"^  ([a-z]+)  ", help_of(), flags=re.M)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), flags=re.M)
    return {re.sub(r"[^\w\- ]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_getting_started_runs_as_written(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    done = run_shell(tmp_path, blocks_of("docs/getting-started.md", "sh"))
    assert '"pass_percent"' in done.stdout
    assert (tmp_path / "slices.png").read_bytes().startswith(b"\x89PNG")
    assert len((tmp_path / "depth.csv").read_text().splitlines()) > 40


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_is_listed_and_takes_the_flags_that_are_shown(command):
    assert re.search(rf"^\| `bitdose {command}\b", (ROOT / "docs/programmer/command-line.md").read_text(), flags=re.M)
    known = set(re.findall(r"--[a-z-]+", help_of(command)))
    for page in PAGES:
        for line in re.findall(rf"bitdose {command} [^`\n]*", page.read_text()):
            assert set(re.findall(r"--[a-z-]+", line)) <= known, f"{page.name}: {line}"


def test_the_built_in_materials_are_those_that_are_listed(tmp_path):
    table = re.search(r"Built-in materials \|\n(.*?)\n\n", (ROOT / "docs/programmer/jobs.md").read_text(), flags=re.S)
    names = run_python(tmp_path, ["import bitdose; print(*(one.name for one in bitdose.Material.built_in()))"]).stdout
    assert sorted(re.findall(r"`(\w+)`", table[1])) == sorted(names.split())


def keys_in(schema):
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        schema = list(schema.values())
    for part in schema if isinstance(schema, list) else ():
        yield from keys_in(part)


def test_each_key_of_a_job_is_described():
    text = "".join((ROOT / f"docs/programmer/{name}.md").read_text() for name in ("jobs", "channels", "formats"))
    keys = set(keys_in(json.loads((ROOT / "schemas/job.schema.json").read_text())))
    assert len(keys) > 50 and {key for key in keys if f"`{key}`" not in text and f'"{key}"' not in text} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_citation_names_this_release():
    release = re.search(r"project\(bitdose VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert f"\nversion: {release}\n" in (ROOT / "CITATION.cff").read_text()
