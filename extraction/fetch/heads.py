"""An answer's status line and headers, read as leniently as browsers read them.

Python's own reader takes them for an e-mail's, and stops at the first line that is not. libcurl, h11 and
llhttp each refuse or misread some of what browsers accept, too.
"""

import http.client
import re
from collections.abc import Iterator
from io import BytesIO
from typing import IO, Any

MAX_HEAD_BYTES = 256 * 1024
"""Chromium's limit. Here it also covers the interim answers before the final one."""

_STATUS = re.compile(r".{0,4}?HTTP/(?P<version>\d(?:\.\d)?)[ \t]+(?P<code>\d{3})", re.IGNORECASE)
"""A few stray bytes, such as a byte-order mark, may come first."""
_FIELD = re.compile(r"([!#$%&'*+.^`|~\w-]+)[ \t]*:(.*)", re.ASCII | re.DOTALL)


class BrowserResponse(http.client.HTTPResponse):
    def begin(self) -> None:
        stream: Any = self.fp
        status, fields = _read_head(stream)
        may_be_chunked = float(status["version"]) >= 1.1
        headers = http.client.HTTPMessage()
        for name, value in fields:
            headers[name] = value
        # The superclass sees only what says where the body ends, in the one spelling that it knows.
        framing = _framing(headers, may_be_chunked=may_be_chunked)
        plain: Any = BytesIO(f"HTTP/1.1 {status['code']}\r\n{framing}\r\n".encode())
        self.fp = plain
        try:
            super().begin()
        finally:
            self.fp = stream
        self.headers = self.msg = headers

    def _get_chunk_left(self) -> Any:
        # The superclass skips two bytes after a chunk, though a bare line feed may end it.
        if self.chunk_left == 0:
            if self.fp.readline(2) not in (b"\r\n", b"\n"):
                raise http.client.IncompleteRead(b"")
            self.chunk_left = None
        return super()._get_chunk_left()  # type: ignore[misc]


def _read_head(stream: IO[bytes]) -> tuple[re.Match[str], list[tuple[str, str]]]:
    """Of the final answer. One such as "103 Early Hints" may come before it."""
    lines = _lines(stream)
    while True:
        first = next(filter(None, lines))
        if not (status := _STATUS.match(first)):
            raise http.client.BadStatusLine(first)
        unfolded: list[str] = []
        for line in iter(lines.__next__, ""):
            if unfolded and line[0] in " \t":
                unfolded[-1] += f" {line.strip()}"
            else:
                unfolded.append(line)
        if not status["code"].startswith("1"):
            fields = filter(None, map(_FIELD.match, unfolded))
            return status, [(field[1], field[2].strip(" \t")) for field in fields]


def _lines(stream: IO[bytes]) -> Iterator[str]:
    room = MAX_HEAD_BYTES
    while (line := stream.readline(room)).endswith(b"\n"):
        room -= len(line)
        yield line.decode("latin-1").rstrip("\r\n").replace("\r", " ")
    if len(line) == room:
        raise http.client.LineTooLong("the headers")
    raise EOFError


def _framing(headers: http.client.HTTPMessage, *, may_be_chunked: bool) -> str:
    def values(name: str) -> set[str]:
        return {value.strip().lower() for line in headers.get_all(name, ()) for value in line.split(",")}

    if may_be_chunked and "chunked" in values("Transfer-Encoding"):
        return "Transfer-Encoding: chunked\r\n"
    lengths = values("Content-Length")
    if len(lengths) > 1:
        raise http.client.HTTPException("The answer has several lengths.")
    return "".join(f"Content-Length: {own}\r\n" for own in lengths if own.isdecimal())
