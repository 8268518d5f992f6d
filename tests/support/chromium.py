"""A real browser for the tests of pages."""

import shutil

import pytest

needs_chromium = pytest.mark.skipif(not shutil.which("chromedriver"), reason="chromium-driver is not installed")


def open_chromium(*flags):
    """It reaches no host but 127.0.0.1, and logs each request and message."""
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    for flag in ("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", *flags):
        options.add_argument(flag)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"performance": "ALL", "browser": "ALL"})
    return webdriver.Chrome(service=webdriver.chrome.service.Service(shutil.which("chromedriver")), options=options)
