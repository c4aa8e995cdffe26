"""Going through a list in the browser, by scrolling and pressing, until it ends or the cap is reached."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass

from extraction.fetch.background import in_background
from extraction.fetch.buttons import Button, ButtonFinder
from extraction.fetch.content import check_size
from extraction.fetch.rendering.collection import Collection, Difference
from extraction.fetch.rendering.copies import Copy
from extraction.fetch.rendering.tab import QUIET_SECONDS, Tab
from extraction.types import SourceError

SCROLLS_PER_PAGE = 10
# In a list that draws only what is in view, so many screens count as one scroll.
_SCREENS_PER_SCROLL = 10
# Such a list mostly draws within a frame or two.
_DRAWING_SECONDS = 0.1
# Scripts may wait on a timer before they ask for records. This is added before a list counts as ended.
_LATE_SECONDS = 2.0
# Buttons that bring nothing may stand before the right one.
_MAX_TRIES = 3
_FORM = "The list goes on through a form, and forms are never submitted."
_LOGIN = "The site wants a login for the rest of the list, and that is never given."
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

    def __init__(self, tab: Tab, paging: Paging, limit: int, allow: Callable[[bool], float]) -> None:
        """`allow(True)` starts a page's allowance, and returns when its waiting ends. False stops the clock."""
        self.url = ""
        self.collection: Collection | None = None
        self.page_count = 1
        self.has_pressed = False
        self.goes_on = True
        self.note = ""
        self._tab, self._paging, self._limit, self._allow = tab, paging, limit, allow
        self._until = 0.0
        self._presses = 0
        self._address = self._html = ""
        self._drops_rows = False
        self._has_gained = False

    async def start(self, until: float) -> None:
        self._until = until
        await self._tab.settle(until)
        self.collection = Collection(await self._copy())
        self.url = self._address

    async def finish(self) -> None:
        """`goes_on` stays true unless the list's end is reached."""
        tried: set[str] = set()
        while await self._scroll_to_end():
            gains = False
            while not gains:
                buttons = [button for button in self._buttons() if button.name not in tried]
                button = next((button for button in buttons if not button.submits), None)
                if not button or len(tried) == _MAX_TRIES:
                    self.note = self.note or (_FORM if buttons and not button else "")
                    self.goes_on = bool(self.note or button)
                    return
                if self.page_count == self._paging.max_pages:
                    return
                difference = await self._press(button)
                gains = difference.gains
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
        self._address, self._html = await self._tab.call(f"read({self._limit}, true)")
        check_size(len(self._html.encode()), self._limit)
        return Copy(self._html)

    async def _look(self, quiet: float = QUIET_SECONDS, *, late: float = 0.0) -> tuple[Copy, Difference]:
        """The page once it is still. Without new records, it gets `late` seconds more to bring some."""
        await self._tab.settle(self._until, quiet)
        end = time.monotonic() + late
        while True:
            copy = await self._copy()
            difference = self._collection.difference(copy)
            if difference.gains or time.monotonic() >= end:
                return copy, difference
            await self._tab.settle(self._until)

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
        forms = self._tab.blocked_forms
        if not same or same.submits or not await self._tab.call(f"press({int(same.control)})"):
            raise SourceError("Its button went away before it could be pressed.")
        self.has_pressed = True
        copy, difference = await self._look(late=_LATE_SECONDS)
        logins = [len(each.tree.css("input[type=password]")) for each in (before, copy)]
        if logins[1] > logins[0]:
            self.note = _LOGIN
            return Difference(gains=False, loses=True, is_unlike=True)
        if not difference.gains:
            if self._tab.blocked_forms > forms:
                self.note = _FORM
            elif difference.is_unlike:
                self.note = _UNLIKE
            elif not self._tab.traffic.idle_seconds() and time.monotonic() > self._until:
                raise SourceError("The site did not answer in time. Try again later.")
            return difference
        self._collection.add(copy, difference, same.control)
        if difference.loses and await self._tab.call("rewind(true)") and self._drops_rows:
            self._collection.add(*await self._look())
        return difference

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
        if not await self._tab.call("scroll()"):
            return False
        copy, difference = await self._look()
        if not difference.gains and (self._has_gained or copy.values != self._collection.newest.values):
            copy, difference = await self._look(_DRAWING_SECONDS, late=_LATE_SECONDS)
        if difference.loses:
            # The rows on the way were drawn and dropped unseen.
            self._drops_rows = True
            await self._tab.call("rewind(false)")
            self._collection.add(*await self._look())
            return await self._scroll_by_screens(keeps=keeps)
        if keeps or not difference.gains:
            self._collection.add(copy, difference)
        self._has_gained |= difference.gains
        return difference.gains

    async def _scroll_by_screens(self, *, keeps: bool) -> bool:
        for _ in range(_SCREENS_PER_SCROLL):
            has_moved = await self._tab.call("step()")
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
