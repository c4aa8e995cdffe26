"""Whether this machine can render pages, and with which program."""

import os
import shlex
import shutil
import subprocess
import sys
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# Windows has browsers in these folders, and not on the PATH.
_WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
_WINDOWS_PROGRAMS = (
    "Chromium/Application/chrome.exe",
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)


def find_chromium() -> str:
    """The browser's path; empty where there is none."""
    folders = [os.environ[name] for name in _WINDOWS_FOLDERS if name in os.environ]
    installed = [str(Path(folder, program)) for program in _WINDOWS_PROGRAMS for folder in folders]
    return next(filter(None, map(shutil.which, (*_PROGRAMS, *installed))), "")


def browser_problem() -> str:
    """Empty when pages can be rendered, and otherwise a sentence on how to get what is missing."""
    missing = []
    if not find_spec("playwright"):
        # It may have been installed since this process last listed the folders of packages.
        invalidate_caches()
    if not find_spec("playwright"):
        missing.append(f"Playwright ({_install_command('playwright')})")
    if not find_chromium():
        missing.append("Chromium or Google Chrome (on Linux, with its program on the PATH)")
    return f"To run a page's scripts, install {' and '.join(missing)}." if missing else ""


def _install_command(package: str) -> str:
    """The one that adds a package to the very environment that this program runs in."""
    if Path(sys.prefix, "pipx_metadata.json").exists():
        words = ["pipx", "inject", Path(sys.prefix).name, package]
    elif find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", package]
    else:  # uv's environments have no pip
        words = ["uv", "pip", "install", "--python", sys.executable, package]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
