"""A Chromium that cannot reach any network by itself."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files

from playwright.async_api import Browser, Error, Page, async_playwright

from extraction.errors import SourceError
from extraction.fetch.chromium import find_chromium
from extraction.fetch.policy import USER_AGENT
from extraction.fetch.rendering.features import DISABLE_FEATURES

_FLAGS = (
    # What is not intercepted, such as a WebSocket or a preconnect, goes to a proxy that has no address.
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--js-flags=--max-old-space-size=512",
    DISABLE_FEATURES,
)
# The worker's other variables hold the database's password and the like.
_VARIABLES = (
    "PATH",
    "HOME",
    "TMPDIR",
    "LANG",
    "LD_LIBRARY_PATH",
    "XDG_RUNTIME_DIR",
    "SYSTEMROOT",
    "TEMP",
    "LOCALAPPDATA",
)
_BEFORE_EVERY_PAGE = """
for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport"]) delete window[name];
window.navigation?.addEventListener("navigate", event => {
  if (!/^https?:/.test(event.destination.url)) event.preventDefault();
});
"""
_TIMERS = files(__package__).joinpath("timers.js").read_text("utf-8")
_START_MILLISECONDS = 30_000


@asynccontextmanager
async def offline_chromium() -> AsyncIterator[Browser]:
    """A fresh browser with an empty profile. Its processes end with the block."""
    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(
                executable_path=find_chromium(),
                args=_FLAGS,
                ignore_default_args=["--disable-popup-blocking", "--disable-ipc-flooding-protection"],
                env={name: os.environ[name] for name in _VARIABLES if name in os.environ},
                # Chromium refuses to start its sandbox as root.
                chromium_sandbox=os.name != "posix" or os.geteuid() != 0,
                timeout=_START_MILLISECONDS,
            )
        except Error as error:
            cause = (
                "its sandbox is not available" if "sandboxing failed" in error.message else "it may be broken"
            )
            raise SourceError(f"Chromium did not start: {cause}. Paste the page instead.") from error
        try:
            yield browser
        finally:
            await browser.close()


async def open_tab(browser: Browser) -> Page:
    context = await browser.new_context(
        user_agent=USER_AGENT,
        viewport={"width": 1280, "height": 1024},
        accept_downloads=False,
        service_workers="block",
    )
    await context.add_init_script(_BEFORE_EVERY_PAGE + _TIMERS)
    return await context.new_page()
