"""A physicist's day, in a real browser. With BITDOSE_SCREENSHOTS as a folder, it keeps a picture of each page."""

import json
import os

import pytest
from chromium import needs_chromium, open_chromium
from exports import Export, two_fields
from running import ADMINISTRATOR, until

webdriver = pytest.importorskip("selenium.webdriver")
pytestmark = needs_chromium

MARKUP = "<b>bold</b><script>alert(1)</script>"


class Page:
    def __init__(self, browser):
        self.browser = browser

    def find(self, selector):
        return until(lambda: self.browser.find_elements("css selector", selector))[0]

    def shows(self, selector, words):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText).join()"
        until(lambda: words in self.browser.execute_script(script, selector))

    def press(self, words):
        path = f"//*[self::button or self::a or self::summary][starts-with(normalize-space(), '{words}')]"
        until(lambda: self.browser.find_elements("xpath", path))[0].click()

    def enter(self, **fields):
        for name, text in fields.items():
            self.find(f"[name={name}]").send_keys(text)

    def slice(self):
        return self.browser.execute_script("return document.querySelector('canvas').toDataURL()")

    def keep(self, name):
        assert self.browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
        if folder := os.environ.get("BITDOSE_SCREENSHOTS"):
            self.browser.save_screenshot(f"{folder}/{name}.png")


@pytest.fixture
def browser():
    with open_chromium("--window-size=1400,1100") as it:
        yield it


def test_from_the_first_login_to_a_signed_check(own, browser, tmp_path):
    own.start(logs_in=False)
    page = Page(browser)
    browser.get((own.data / "first-login.txt").read_text().strip())
    page.enter(**ADMINISTRATOR)
    page.keep("login")
    page.press("Make the login")
    page.shows("#worklist", "No plan has come yet")
    assert "invitation" not in browser.current_url

    export = Export(tmp_path, "ID-1")
    assert own.send(*export.files[:-1], Export(tmp_path, "ID-2", MARKUP).file("RP", two_fields(), RTPlanLabel="<b>"))
    page.shows("#worklist", "Missing: the RTDOSE")
    page.shows("#worklist", MARKUP)
    page.press("Arrivals")
    page.enter(files=str(export.dose))
    page.press("Upload")
    page.shows("main", "1 received")
    page.keep("arrivals")
    page.press("Worklist")
    page.shows("#worklist", "Pass")
    page.keep("worklist")
    page.find("[type=search]").send_keys("secret, sal")
    until(lambda: len(browser.find_elements("css selector", "#worklist tbody tr")) == 1)

    page.press("Secret, Sally")
    page.shows("#slices figcaption", "Gy")
    place, picture = page.find("#slices output").text, page.slice()
    page.find("canvas").send_keys(webdriver.Keys.PAGE_UP)
    until(lambda: page.find("#slices output").text != place and page.slice() != picture)
    page.press("High dose")
    page.press("Coronal")
    page.press("Close")
    readings = [float(one.text.split()[0]) for one in browser.find_elements("css selector", "figcaption b")[:2]]
    assert readings[0] > 5 and readings[1] == pytest.approx(readings[0], rel=0.1)
    page.keep("check")
    page.press("Full report")
    browser.switch_to.frame(page.find("iframe"))
    page.shows("body", "Secret")
    browser.switch_to.default_content()
    page.keep("report")

    page.enter(comment=MARKUP)
    page.press("Accept")
    page.shows("aside", f"Accepted {ADMINISTRATOR['name']}")
    page.press("Run again")
    page.enter(override="PTV=3")
    page.find("#again button").click()
    page.shows("#verdict", "Fail")
    page.press("Accept")
    page.shows("#signoff", "needs a comment")
    page.keep("again")
    (own.data / "inbox/ID-1_Plan_Front_20250131140509.bin").write_bytes(b"")
    page.shows("#loose-logs", "is empty or damaged")
    page.keep("damaged")

    page.press("Sign-offs")
    page.shows("table", MARKUP)
    own.add_made_up_checks([("Linac", 99 + i % 3 / 4 - 5 * (i == 20), i % 5 / 4) for i in range(25)])
    page.press("Trends")
    page.shows("#trends", "1 out of control")
    page.keep("trends")
    page.press("Settings")
    page.shows("table", "Administrator")
    page.keep("settings")
    page.press("Log out")
    page.find(".login")

    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    urls = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert not [url for url in urls if not url.startswith((own.url, "data:", "chrome"))]
    complaints = [entry for entry in browser.get_log("browser") if entry["level"] in ("WARNING", "SEVERE")]
    assert not [entry for entry in complaints if entry["source"] != "network"]
