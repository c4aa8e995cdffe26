"""A page in the browser: calls into it, and waiting until it is still."""

import asyncio
import time
from importlib.resources import files
from typing import Any

from playwright.async_api import CDPSession, ConsoleMessage, Error

from extraction.fetch.rendering.relay import Relay
from extraction.fetch.rendering.traffic import Traffic

QUIET_SECONDS = 0.5
# A page that shows next to nothing is more likely waiting on a timer.
_QUIET_SECONDS_WHEN_BARE = 2.0
_BARE_ELEMENTS = 5
# A clock or a ticker never stops changing.
_RESTLESS_SECONDS = 3.0
_POLLS_WHILE_QUIET = 5
SCRIPT = files(__package__).joinpath("page.js").read_text("utf-8")


class Tab:
    def __init__(self, session: CDPSession, frame: str, traffic: Traffic, relay: Relay) -> None:
        self.traffic = traffic
        self.blocked_forms = 0
        self._session = session
        self._frame = frame
        self._relay = relay

    def hear(self, message: ConsoleMessage) -> None:
        """Only the console tells that the sandbox has stopped a form."""
        self.blocked_forms += message.text.startswith("Blocked form submission")

    async def settle(self, until: float, quiet: float = QUIET_SECONDS) -> None:
        """Wait until requests and content have been still for `quiet` seconds, or the time `until`."""
        content = None
        start = changed = time.monotonic()
        while True:
            before, content = content, await self.call("measure()")
            now, (state, elements, _) = time.monotonic(), content
            if content != before:
                changed = now
            idle = min(self.traffic.idle_seconds(), now - start)
            is_bare = elements <= _BARE_ELEMENTS and quiet >= QUIET_SECONDS  # a glance stays short
            needed = _QUIET_SECONDS_WHEN_BARE if is_bare else quiet
            is_quiet = min(idle, now - changed) >= needed or idle >= _RESTLESS_SECONDS
            # A page that is still being parsed has only a part of its list.
            if state != "loading" and (is_quiet or now > max(until, start + quiet)):
                return
            await asyncio.sleep(quiet / _POLLS_WHILE_QUIET)

    async def take_timers(self) -> float:
        """The seconds until the timers have run that the page has set since the last call."""
        seconds = await self._evaluate("window.webextractTimers?.()", is_isolated=False)
        # On a busy machine they run late.
        return seconds + QUIET_SECONDS if isinstance(seconds, int | float) and seconds > 0 else 0.0

    async def call(self, call: str) -> Any:
        """Call a function of page.js."""
        return await self._evaluate(f"{SCRIPT}.{call}", is_isolated=True)

    async def _evaluate(self, expression: str, *, is_isolated: bool) -> Any:
        options = {"expression": expression, "awaitPromise": True, "returnByValue": True}
        while True:
            if self._relay.failure:
                raise self._relay.failure
            try:
                if is_isolated:
                    world = await self._session.send(
                        "Page.createIsolatedWorld", {"frameId": self._frame, "worldName": "reader"}
                    )
                    options["contextId"] = world["executionContextId"]
                outcome = await self._session.send("Runtime.evaluate", options)
            except Error as error:
                # The page went on to another in the meantime.
                if not any(word in error.message for word in ("context with", "context was", "navigated")):
                    raise
                await asyncio.sleep(QUIET_SECONDS / _POLLS_WHILE_QUIET)
                continue
            if "exceptionDetails" in outcome:
                raise Error(outcome["exceptionDetails"]["text"])
            return outcome["result"].get("value")
