"""The manual builds as a site that is complete, and that can be read and searched from a folder."""

import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from chromium import needs_chromium, open_chromium
from pages import ROOT, run_in

sys.path.insert(0, str(ROOT / "bindings/generator"))
from headers import read_interface  # noqa: E402

MKDOCS = Path(os.environ["MKDOCS"])
pytestmark = pytest.mark.skipif(not MKDOCS.exists(), reason="./dev docs installs MkDocs")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    run_in(ROOT, MKDOCS, "build", "--site-dir", folder)
    return folder


def text_of(page):
    article = re.search(r"<article.*</article>", page.read_text(), flags=re.S)[0]
    return html.unescape(re.sub(r"<[^>]*>", "", article))


def words_of(text):
    return " ".join(re.findall(r"\w+", text))


def test_the_c_reference_declares_all_that_a_compiler_finds(site):
    declared = " ".join(text_of(page) for page in (site / "reference/c").rglob("*.html"))
    interface = read_interface()
    for library in (interface.engine, interface.clinic):
        expected = [f"bitdose_{function.name}(" for function in library.functions]
        expected += [f"(*bitdose_{name})(" for name in library.callbacks]
        expected += [f"typedef struct bitdose_{name} " for name in (*library.handles, *library.structs)]
        expected += [f"BITDOSE_{name} = {value}" for name, value in library.constants.items()]
        assert [text for text in expected if text not in declared] == []
        for name, fields in library.structs.items():
            body = re.search(rf"struct bitdose_{name} {{.*?}} bitdose_{name};", declared, flags=re.S)[0]
            assert [field.name for field in fields if not re.search(rf" {field.name}[;\[]", body)] == []


def test_the_c_reference_has_each_comment(site):
    include = ROOT / "include/bitdose"
    for header in include.rglob("*.h"):
        shown = words_of(text_of(site / f"reference/c/{header.relative_to(include)}.html"))
        comments = re.findall(r"/\*(.*?)\*/", header.read_text(), flags=re.S)
        assert [comment for comment in comments if words_of(comment) not in shown] == [], header


@pytest.mark.parametrize(("module", "page"), [("bitdose", "python"), ("bitdose.clinic", "python-clinic")])
def test_the_python_reference_has_each_public_name_and_method(site, module, page):
    listing = f"""import inspect, {module} as module
for name in module.__all__:
    print(name)
    for member, value in inspect.getmembers(getattr(module, name)):
        if member[0] != "_" and inspect.isfunction(value) and value.__module__.startswith("bitdose"):
            print(f"{{name}}.{{member}}")"""
    names = run_in(site, sys.executable, "-c", listing).stdout.split()
    source = (site / f"reference/{page}.html").read_text()
    assert len(names) > 80 and [name for name in names if f'id="{module}.{name}"' not in source] == []


def test_no_list_or_table_is_shown_as_a_paragraph(site):
    """MkDocs wants an empty line before each, where a repository's viewer does not."""
    for page in site.rglob("*.html"):
        for paragraph in re.findall(r"<p>.*?</p>", page.read_text(), flags=re.S):
            assert not re.search(r"\n *(- |1\. |\|-)", paragraph), page.name


def test_a_broken_link_or_a_page_outside_the_navigation_fails_the_build(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/index.md").write_text("# Page\n\n[a](absent.md), [b](../absent.c) and [c](#absent)\n")
    (tmp_path / "docs/unlisted.md").write_text("# Page\n")
    changes = {"INHERIT": str(ROOT / "mkdocs.yml"), "nav": ["index.md"], "plugins": [], "theme": "mkdocs"}
    changes["hooks"] = [str(ROOT / "packaging/manual/repository_links.py")]
    (tmp_path / "mkdocs.yml").write_text(json.dumps(changes))
    done = subprocess.run([MKDOCS, "build"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0 and "4 warnings in strict mode" in done.stdout + done.stderr
    assert all(name in done.stderr for name in ("absent.md", "absent.c", "#absent", "unlisted.md"))


@needs_chromium
def test_the_search_works_from_a_folder_and_nothing_comes_from_the_network(site):
    from selenium.webdriver.support.wait import WebDriverWait

    with open_chromium("--window-size=1400,900") as browser:
        browser.get(f"{(site / 'index.html').as_uri()}?q=bitdose_merge_add")
        found = "a.md-search-result__link[href*='reference/c/result.h.html'][href$='#bitdose_merge_add']"
        link = WebDriverWait(browser, 200).until(lambda _: browser.find_element("css selector", found))
        browser.get(link.get_attribute("href"))
        assert "Refuses a damaged" in browser.find_element("tag name", "article").text
        events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert asked and [url for url in asked if url.startswith("http")] == []
