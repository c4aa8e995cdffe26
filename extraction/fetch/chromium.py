"""Whether this machine can render pages, and with which program."""

import shutil
from importlib import invalidate_caches
from importlib.util import find_spec

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def find_chromium() -> str:
    """The browser's path; empty where there is none."""
    return next(filter(None, map(shutil.which, _PROGRAMS)), "")


def browser_problem() -> str:
    """Empty when pages can be rendered, and otherwise a sentence on how to get what is missing."""
    missing = []
    if not find_spec("playwright"):
        # It may have been installed since this process last listed the folders of packages.
        invalidate_caches()
    if not find_spec("playwright"):
        missing.append("the browser extra (pip install 'webextract[browser]')")
    if not find_chromium():
        missing.append("Chromium (as chromium, chromium-browser or google-chrome on the PATH)")
    return f"To run a page's scripts, install {' and '.join(missing)}." if missing else ""
