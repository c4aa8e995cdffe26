"""Catches every request of a browser, and hands it to the relay.

This speaks the DevTools protocol, since Playwright's own routes skip a redirect's later hops and waive CORS.
"""

import asyncio
import time
from base64 import b64decode, b64encode
from contextlib import suppress
from typing import Any

from playwright.async_api import CDPSession, Error

from extraction.fetch.background import in_background
from extraction.fetch.rendering.relay import Relay, Request, Response

_AT_ONCE = 4
# Where an image fails to load, many pages swap its address for a placeholder's.
_BLANK_IMAGE = Response(
    200,
    [("Content-Type", "image/svg+xml")],
    b'<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"/>',
)


class Traffic:
    """One browser's requests, and whether any are under way."""

    def __init__(self, browser: CDPSession, main_frame: str, relay: Relay) -> None:
        self._browser = browser
        self._main_frame = main_frame
        self._relay = relay
        self._slots = asyncio.Semaphore(_AT_ONCE)
        self._under_way: set[str] = set()
        self._last_answer = time.monotonic()

    async def intercept(self) -> None:
        self._browser.on("Fetch.requestPaused", self._on_request)
        await self._browser.send("Fetch.enable")

    def idle_seconds(self) -> float:
        return 0.0 if self._under_way else time.monotonic() - self._last_answer

    def ignore_open_requests(self) -> None:
        """A long poll that outlasted one page must not hold up the next."""
        self._under_way.clear()

    async def _on_request(self, event: dict[str, Any]) -> None:
        answer, paused = await self._answer(event), {"requestId": event["requestId"]}
        if answer:
            # As bytes, since a header need not be text in any encoding.
            headers = "\0".join(f"{name}: {' '.join(value.splitlines())}" for name, value in answer.headers)
            fields = {
                "responseCode": answer.status,
                "responsePhrase": "Relayed",
                "binaryResponseHeaders": b64encode(headers.encode("latin-1", "replace")).decode(),
                "body": b64encode(answer.body).decode(),
            }
            with suppress(Error):
                await self._browser.send("Fetch.fulfillRequest", paused | fields)
                return
        # An aborted navigation leaves the present page standing, but a script may wait for an error.
        reason = "Aborted" if event["resourceType"] == "Document" else "Failed"
        with suppress(Error):  # the page may have dropped the request
            await self._browser.send("Fetch.failRequest", paused | {"errorReason": reason})

    async def _answer(self, event: dict[str, Any]) -> Response | None:
        kind, asked = event["resourceType"], event["request"]
        if kind == "Image":
            return _BLANK_IMAGE
        if kind == "Document" and event["frameId"] != self._main_frame:
            return None
        body = b"".join(b64decode(entry.get("bytes", "")) for entry in asked.get("postDataEntries", ()))
        request = Request(kind, asked["method"], asked["url"], asked["headers"], body)
        self._under_way.add(event["requestId"])
        try:
            async with self._slots:
                return await asyncio.wrap_future(in_background(lambda: self._relay.answer(request)))
        finally:
            self._under_way.discard(event["requestId"])
            self._last_answer = time.monotonic()
