"""Going through a list in the browser, by scrolling and pressing, until it ends or the cap is reached."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import dataclass

from extraction.errors import SourceError
from extraction.fetch.background import in_background
from extraction.fetch.buttons import Button, ButtonFinder
from extraction.fetch.content import check_size
from extraction.fetch.rendering.collection import Collection, Difference
from extraction.fetch.rendering.copies import Copy, Key
from extraction.fetch.rendering.outcomes import Outcomes
from extraction.fetch.rendering.tab import QUIET_SECONDS, Tab

SCROLLS_PER_PAGE = 10
# In a list that draws only what is in view, so many screens count as one scroll.
_SCREENS_PER_SCROLL = 10
# Such a list mostly draws within a frame or two.
_DRAWING_SECONDS = 0.1
# Records may wait unseen, on an animation or a worker. A list gets this long before it has ended.
_LATE_SECONDS = 1.0
# A ticker that is slower than this lets the list end between two of its changes.
_WATCHING_SECONDS = 1.5
# Buttons that bring nothing may stand before the right one.
_MAX_TRIES = 3
_PASSWORDS = "input[type=password]"
_PROMPTS = "input[type=email], input[autocomplete=username], dialog, [role=dialog], [aria-modal=true]"
_FORM = "The list goes on through a form, and forms are never submitted."
_LOGIN = "The site wants a login or some other answer for the rest of the list, and none is given."
_STUCK = "A button was pressed, and its records never came. Try again later."
_IN_VAIN = "Several buttons seemed to lead on and brought nothing, so the list may be cut short."
_UNLIKE = "A button that seemed to lead on showed something else, so the list may be cut short."


@dataclass(frozen=True)
class Paging:
    """How far a render may go, and how."""

    max_pages: int
    find_buttons: ButtonFinder | None
    take_turn: Callable[[], None]
    """Waits until the site may be asked for another page, or raises SourceError."""


class Advance:
    """Holds what it has read so far, so that a failure on the way costs only the rest."""

    def __init__(
        self, tab: Tab, outcomes: Outcomes, paging: Paging, limit: int, allow: Callable[[bool], float]
    ) -> None:
        """`allow(True)` starts a page's time, and gives the end of its waiting. False stops the clock."""
        self.url = ""
        self.collection: Collection | None = None
        self.page_count = 1
        self.goes_on = True
        self.note = ""
        self._tab, self._paging, self._limit, self._allow = tab, paging, limit, allow
        self._outcomes = outcomes
        self._until = 0.0
        self._presses = 0
        self._address = self._html = ""
        self._drops_rows = False
        self._has_gained = False

    async def start(self, until: float) -> None:
        self._until = until
        await self._tab.settle(until)
        end = min(time.monotonic() + await self._tab.take_timers(), until)
        while time.monotonic() < end and await self._tab.call("spinners()"):
            await self._tab.settle(until)
        self.collection = Collection(await self._copy())
        self.url = self._address

    async def finish(self) -> None:
        """`goes_on` stays true unless the list's end is reached."""
        self._outcomes.is_advancing = True
        tried: set[str] = set()
        while await self._scroll_to_end():
            gains = False
            while not gains:
                buttons = [button for button in self._buttons() if button.name not in tried]
                button = next((button for button in buttons if not button.submits), None)
                if not button or len(tried) == _MAX_TRIES:
                    self.note = self.note or (_IN_VAIN if button else _FORM if buttons else "")
                    self.goes_on = bool(self.note)
                    return
                if self.page_count == self._paging.max_pages:
                    return
                difference = await self._press(button)
                gains = difference.gains
                self._outcomes.was_pressed_in_vain = not gains
                if not gains and (self._presses or difference.loses):
                    self.goes_on = bool(self.note)
                    return
                if not gains:
                    tried.add(button.name)
            self.page_count, self._presses, self.note = self.page_count + 1, self._presses + 1, ""

    @property
    def _collection(self) -> Collection:
        assert self.collection
        return self.collection

    async def _copy(self) -> Copy:
        self._address, self._html = await self._tab.call(f"read({self._limit}, true, {json.dumps(self.url)})")
        check_size(len(self._html.encode()), self._limit)
        return Copy(self._html)

    async def _look(
        self, quiet: float = QUIET_SECONDS, *, late: float = 0.0, was_pressed: bool = False
    ) -> tuple[Copy, Difference]:
        """The page once it is still. Without new records, it gets its timers' time, or `late` seconds."""
        await self._tab.settle(self._until, quiet)
        now = time.monotonic()
        timers_end = min(now + await self._tab.take_timers(), self._until)
        while True:
            is_timed, is_late = time.monotonic() < timers_end, time.monotonic() < now + late
            copy = await self._copy()
            difference = self._collection.difference(copy, was_pressed=was_pressed)
            if difference.gains and not (difference.is_slight and is_timed):
                self._outcomes.excuse_failures()
                return copy, difference
            if not (is_timed or is_late):
                return copy, difference
            await self._tab.settle(self._until)

    async def _act(self, call: str) -> bool:
        """Scroll or press. Only the timers that are set from now on can be its effect."""
        await self._tab.take_timers()
        return bool(await self._tab.call(call))

    async def _turn_page(self) -> None:
        self._allow(False)
        await asyncio.wrap_future(in_background(self._paging.take_turn))
        self._until = self._allow(True)

    def _buttons(self) -> list[Button]:
        find = self._paging.find_buttons
        return list(find(self._html, self._address, self._presses)) if find else []

    async def _press(self, button: Button) -> Difference:
        await self._turn_page()
        # The page may have been drawn anew during the pause.
        before = await self._copy()
        self._collection.add(before, self._collection.difference(before))
        same = next((each for each in self._buttons() if each.name == button.name), None)
        forms, spinners = self._tab.blocked_forms, await self._tab.call("spinners()")
        if not same or same.submits or not await self._act(f"press({int(same.control)})"):
            raise SourceError("Its button went away before it could be pressed.")
        copy, difference = await self._await_records(spinners)
        if _has_more(_PASSWORDS, copy, before) or (
            _has_more(_PROMPTS, copy, before) and not difference.continues
        ):
            self.note = _LOGIN
            return Difference(gains=False, loses=True, is_unlike=True)
        if difference.gains:
            self._collection.add(copy, difference, same.control)
            if difference.loses and await self._act("rewind(true)") and self._drops_rows:
                await self._await_redrawing()
        elif self._tab.blocked_forms > forms:
            self.note = _FORM
        elif difference.is_unlike:
            self.note = _UNLIKE
        elif not self._tab.traffic.idle_seconds() and time.monotonic() > self._until:
            raise SourceError(_STUCK)
        return difference

    async def _await_records(self, spinners_before: int) -> tuple[Copy, Difference]:
        """The page after a press, once it has its records or no longer shows that they are coming."""
        copy, difference = await self._look(late=_LATE_SECONDS, was_pressed=True)
        while difference.is_slight or not difference.gains:
            if await self._tab.call("spinners()") <= spinners_before:
                # They may have come since the copy was taken.
                return await self._look(0, was_pressed=True)
            if time.monotonic() > self._until:
                raise SourceError(_STUCK)
            copy, difference = await self._look(was_pressed=True)
        return copy, difference

    async def _scroll_to_end(self) -> bool:
        """False where the cap comes first."""
        scrolls = 0
        while True:
            is_spent = scrolls >= SCROLLS_PER_PAGE or (scrolls > 0 and time.monotonic() > self._until)
            is_last = self.page_count == self._paging.max_pages
            if is_spent and not is_last:
                await self._turn_page()
            # One scroll past the cap tells whether the list has just ended. What it brings is left out.
            if not await self._scroll(keeps=not (is_spent and is_last)):
                return True
            if is_spent and is_last:
                return False
            if is_spent:
                self.page_count, scrolls = self.page_count + 1, 0
            scrolls += 1

    async def _scroll(self, *, keeps: bool) -> bool:
        """Whether it brought records, or has further to go."""
        if self._drops_rows:
            return await self._scroll_by_screens(keeps=keeps)
        has_moved = await self._act("scroll()")
        copy, difference = await self._look(QUIET_SECONDS if has_moved else _DRAWING_SECONDS)
        if difference.loses:
            self._collection.ignore(await self._restless_places(copy))
            copy, difference = await self._look(0)
        if not (has_moved or difference.gains):
            return False
        if not difference.gains and (self._has_gained or copy.values != self._collection.newest.values):
            copy, difference = await self._look(_DRAWING_SECONDS, late=_LATE_SECONDS)
        if difference.loses:
            # The rows on the way were drawn and dropped unseen.
            self._drops_rows = True
            await self._act("rewind(false)")
            await self._await_redrawing()
            return await self._scroll_by_screens(keeps=keeps)
        if keeps or not difference.gains:
            self._collection.add(copy, difference)
        self._has_gained |= difference.gains
        return difference.gains

    async def _scroll_by_screens(self, *, keeps: bool) -> bool:
        for _ in range(_SCREENS_PER_SCROLL):
            has_moved = await self._act("step()")
            late = QUIET_SECONDS if has_moved else _LATE_SECONDS
            copy, difference = await self._look(_DRAWING_SECONDS, late=late)
            if difference.gains and not keeps:
                return True
            self._collection.add(copy, difference)
            if not has_moved and not (difference.gains or await self._tab.call("step()")):
                return False
            if time.monotonic() > self._until:
                break
        return True

    async def _await_redrawing(self) -> None:
        """After a rewind. Rows that still show from further down would be taken out of their order."""
        await self._tab.settle(self._until)
        await asyncio.sleep(min(await self._tab.take_timers(), self._until - time.monotonic()))
        self._collection.add(*await self._look(_DRAWING_SECONDS))

    async def _restless_places(self, copy: Copy) -> set[Key]:
        """Where all values are replaced twice running while nothing is done. Once may be a late answer."""
        restless = set(copy.places)
        for _ in range(2):
            if restless:
                await asyncio.sleep(_WATCHING_SECONDS)
                before, copy = copy, await self._copy()
                # A place that keeps any value may be that of the records' names.
                kept = zip(before.places, before.values, strict=True)
                restless &= set(before.places) - {place for place, value in kept if value in copy.counts}
        return restless


def _has_more(selector: str, copy: Copy, before: Copy) -> bool:
    return len(copy.tree.css(selector)) > len(before.tree.css(selector))
