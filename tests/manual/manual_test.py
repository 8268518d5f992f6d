"""The manual's commands run, its flags exist, and its links lead somewhere."""

import re
import shutil
import subprocess

import pytest
from pages import BITDOSE, ROOT, blocks_of, run_shell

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
    assert f"\nbitdose {command} " in (ROOT / "docs/programmer/command-line.md").read_text()
    known = set(re.findall(r"--[a-z-]+", help_of(command)))
    for page in PAGES:
        for line in re.findall(rf"bitdose {command} [^`\n]*", page.read_text()):
            assert set(re.findall(r"--[a-z-]+", line)) <= known, f"{page.name}: {line}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_citation_names_this_release():
    release = re.search(r"project\(bitdose VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
    assert f"\nversion: {release}\n" in (ROOT / "CITATION.cff").read_text()
