"""The reports in a real browser, as files on disk."""

import base64
import json
import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from chromium import needs_chromium, open_chromium

pytestmark = needs_chromium

NAMES = ["water", "passing", "crowded", "commissioning"]
IMAGE_COUNTS = [1 + 1 + 3, 3 + 1 + 2 * 7 + 1, 40 + 1 + 2 * 7 + 8, 4]
HOSTILE = """<script>document.title='run'</script><img src=x onerror="document.title='run'"></style></title>&amp;{}\\"""
A4_PRINTED_WIDTH = int((210 - 2 * 13) / 25.4 * 96)  # Letter is wider

SURVEY = """
const all = (selector) => [...document.querySelectorAll(selector)];
const decodes = (image) => image.decode().then(() => image.naturalWidth > 100, () => false);
const edge = document.body.getBoundingClientRect().right + 0.5;
const overflows = (e) => e.getBoundingClientRect().right > edge || (e.clientWidth && e.scrollWidth > e.clientWidth + 1);
const runs = (e) => e.tagName == "SCRIPT" || e.getAttributeNames().some((name) => name.startsWith("on"));
Promise.all([...document.images].map(decodes)).then((decoded) => arguments[0]({
    decoded,
    title: document.title,
    text: document.body.innerText,
    first: document.querySelector("header + *").id,
    verdict: document.querySelector("#verdict strong").innerText,
    cautions: all(".banner.caution strong").map((e) => e.innerText),
    headings: all("h2, h3").map((e) => e.innerText),
    rows: all("tbody tr").map((row) => [...row.cells].map((cell) => cell.innerText.trim())),
    active: all("*").filter(runs).length,
    overflowing: all("body *").filter(overflows).map((e) => e.tagName),
    width: document.documentElement.scrollWidth,
    tallest: Math.max(...all("figure, tr, li, dl, .banner").map((e) => e.offsetHeight)),
}));
"""


@pytest.fixture(scope="module")
def browser():
    with open_chromium("--hide-scrollbars") as it:
        it.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        metrics = {"width": A4_PRINTED_WIDTH, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        it.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        yield it


def survey(browser, path):
    browser.get_log("performance")
    browser.get(path.as_uri())
    page = SimpleNamespace(**browser.execute_async_script(SURVEY), path=path)
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    page.requests = [e["params"]["request"]["url"] for e in events if e["method"] == "Network.requestWillBeSent"]
    page.complaints = [entry["message"] for entry in browser.get_log("browser")]
    return page


@pytest.fixture(scope="module")
def pages(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    subprocess.run([os.environ["BITDOSE_PAGE_WRITER"]], cwd=folder, check=True)
    return {name: survey(browser, folder / f"{name}.html") for name in NAMES}


@pytest.mark.parametrize(("name", "verdict"), zip(NAMES, ["NOT COMPARED", "PASS", "FAIL", "FAIL"], strict=True))
def test_the_verdict_comes_first_and_there_is_a_place_to_sign(pages, name, verdict):
    assert (pages[name].first, pages[name].verdict) == ("verdict", verdict)
    assert "Signature" in pages[name].text
    assert "bitdose is not a certified medical device" in pages[name].text


@pytest.mark.parametrize(("name", "count"), zip(NAMES, IMAGE_COUNTS, strict=True))
def test_every_image_decodes(pages, name, count):
    assert pages[name].decoded == [True] * count


@pytest.mark.parametrize("name", NAMES)
def test_no_request_leaves_the_page(pages, name):
    page = pages[name]
    assert [url for url in page.requests if not url.startswith("data:")] == [page.path.as_uri()]
    assert page.complaints == []  # such as of a request that the page's own policy stopped
    assert page.path.stat().st_size < 3e6 + 30e3 * len(page.decoded)


@pytest.mark.parametrize("name", NAMES)
def test_nothing_overflows_a_printed_page(pages, name):
    assert pages[name].overflowing == []
    assert pages[name].width <= A4_PRINTED_WIDTH
    assert pages[name].tallest < 500


@pytest.mark.parametrize(("name", "least"), [("crowded", 60 + 40), ("commissioning", 5)])
def test_hostile_names_stay_text(pages, name, least):
    page = pages[name]
    assert page.active == 0
    assert HOSTILE[: 18 if name == "crowded" else None] in page.title  # a patient's name is abridged there
    assert page.text.count(HOSTILE + " \ufffd\ufffd W") >= least


def test_generic_models_and_assumed_calibrations_are_marked(pages):
    assert [pages[name].cautions for name in NAMES] == [[], [], ["GENERIC MODEL"], ["CALIBRATION ASSUMED"]]


def test_each_check_has_its_limits_and_a_failure_is_never_rounded_to_them(pages):
    assert pages["passing"].rows[:2] == [
        ["Gamma 3%/2 mm", "99.2%", "", "≥ 95%", "≥ 90%", "met"],
        ["Mean dose in Volume", "+1.2%", "", "±3%", "±5%", "met"],
    ]
    assert [(row[1], row[-1]) for row in pages["crowded"].rows[:3]] == [
        ("94.9%", "out of tolerance"),
        ("+3.02%", "out of tolerance"),
        ("+8.0%", "action level"),
    ]


def test_tables_give_each_beam_and_structure(pages):
    rows = pages["passing"].rows
    for row in (
        ["1", "Volume", "10 FFF", "Modulated arc", "MLC of 60 pairs", "1234.5"],
        ["1", "181 CW 179", "330", "0", "80 × 60", "-50, 40", "-30, 30", "881–926", "880–925", "75–120", "60–118"],
        ["1", "Volume", "+2.0% ± 0.4", "-123.4, -304.3, -109.3", "12.50 ± 0.05", "12.40", "+0.8%"],
        ["1. Volume 0", "44.6", *"39.53 40.00 42.00 42.50 59.29 60.00 49.41 50.00 +1.2%".split()],
        ["5. Volume 4 0% in the grid", "123.9", *"–" * 9],
        ["2. Volume 1", "V20Gy <= 30%", "27.90%", "28.50%", "met"],
    ):
        assert row in rows


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="poppler-utils is not installed")
@pytest.mark.parametrize(("width_in", "height_in"), [(8.27, 11.69), (8.5, 11)])
@pytest.mark.parametrize("name", ["passing", "wordy"])
def test_the_first_printed_page_can_be_signed_by_itself(browser, pages, name, width_in, height_in):
    browser.get(pages["passing"].path.with_stem(name).as_uri())
    pdf = browser.execute_cdp_cmd("Page.printToPDF", {"paperWidth": width_in, "paperHeight": height_in})["data"]
    text = subprocess.check_output(["pdftotext", "-l", "1", "-", "-"], input=base64.b64decode(pdf)).decode()
    for words in ("PASS", "Beam 3 is 8.0% high", "metal is told", "Not checked", "Signature", "Page 1 of"):
        assert words in text


def test_the_fractions_name_their_group(pages):
    assert "25 in fraction group 1" in pages["passing"].text
    assert "25 in all fraction groups" in pages["crowded"].text


def test_a_dose_that_was_not_compared_shows_no_comparison(pages):
    page = pages["water"]
    assert not {"Checks", "Structures", "Warnings"} & set(page.headings)
    assert "Dose to water" in page.text
    assert "TPS" not in page.text


def test_commissioning_tells_fitted_from_predicted_and_untested(pages):
    page = pages["commissioning"]
    assert page.text.count("fitted\n100.0% of 201 points") == 2
    assert ["100 x 100 mm, SSD 900 mm", "depth dose", "predicted", "79.1% of 201 points"] in page.rows
    assert "Fields under 30 mm were not measured." in page.text
    reading = ["Output factor, 50 x 50 mm", "fitted", "0.8950", "0.9000 ± 0.0020", "+0.6%", "±2%"]
    assert reading in [row[:6] for row in page.rows]
