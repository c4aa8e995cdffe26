import re

from tests.support.browser import chromium


def test_what_playwright_switches_off_stays_off():
    with chromium() as browser:
        command = browser.new_browser_cdp_session().send("SystemInfo.getInfo")["commandLine"]
    playwrights, own = (set(flag.split(",")) for flag in re.findall(r"--disable-features=(\S+)", command))
    assert playwrights <= own
