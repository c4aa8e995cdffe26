"""The level and upright lines drawn on a page, and its coloured backgrounds."""

import ctypes
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from extraction.pages.pdf.model import Rectangle, Ruling, Rulings, Word
from extraction.pages.pdf.view import View

TOUCHING = 2.5
"""In points. Lines this close are one line, or meet: borders are often double, or drawn cell by cell."""
_MAX_THICKNESS = 3.0
"""In points. A filled rectangle this thin is a line."""
_MAX_DRIFT = 0.6
"""In points, how far a line's ends may be off level."""
_LEAST_LIGHT = 540
"""The sum of red, green and blue from which a colour is a tint that text is printed on."""
_WHITE = (255, 255, 255)
_RECTANGLE_POINTS = 5
_DOT_SIZES = (1.4, 7.0)
"""In points, the diameters of bullets."""
_BULLET_REACH = 2
"""In ems, how far before its text a bullet stands at most."""

Point = tuple[float, float]
Colour = tuple[int, ...]


def read_rulings(page: pdfium.PdfPage, view: View) -> Rulings:
    strokes: list[Rectangle] = []
    dots: list[Rectangle] = []
    fills: list[tuple[Rectangle, Colour]] = []
    mode, is_stroked = ctypes.c_int(), ctypes.c_int()
    for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH]):
        raw.FPDFPath_GetDrawMode(path.raw, mode, is_stroked)
        colour = _fill_colour(path) if mode.value else None
        for outline in _outlines(path, view):
            if len(outline) > _RECTANGLE_POINTS and _is_dot(box := _bounds(outline)):
                dots.append(box)
                continue
            if is_stroked.value:
                sides = (_bounds(ends) for ends in pairwise(outline))
                strokes += [side for side in sides if _thickness(side) <= _MAX_DRIFT]
            if colour and colour != _WHITE:
                fills.append((_bounds(outline), colour))
    shades = [(box, colour) for box, colour in fills if _thickness(box) > _MAX_THICKNESS]
    # Word pads a shaded cell with thin strips of its colour.
    tints = {colour for _, colour in shades if sum(colour) >= _LEAST_LIGHT}
    strokes += [box for box, colour in fills if _thickness(box) <= _MAX_THICKNESS and colour not in tints]
    edges = [Ruling(y, box.left, box.right) for box, _ in shades for y in (box.top, box.bottom)]
    edges += [
        Ruling(b.top, b.left, b.right) for b, c in fills if c in tints and b.bottom - b.top <= _MAX_THICKNESS
    ]
    level = (b for b in strokes if b.right - b.left > b.bottom - b.top)
    upright = (b for b in strokes if b.right - b.left < b.bottom - b.top)
    return Rulings(
        _merged(Ruling((b.top + b.bottom) / 2, b.left, b.right) for b in level),
        _merged(Ruling((b.left + b.right) / 2, b.top, b.bottom) for b in upright),
        _merged(edges),
        [(box, 1 + int.from_bytes(colour)) for box, colour in shades],
        dots,
    )


def note_shades(words: list[Word], rulings: Rulings) -> None:
    xs, ys = np.array([word.left + 1 for word in words]), np.array([word.middle for word in words])
    shades = np.zeros(len(words), dtype=int)
    for box, shade in rulings.shades:
        shades[(box.left < xs) & (xs < box.right) & (box.top < ys) & (ys < box.bottom)] = shade
    for word, shade in zip(words, shades.tolist(), strict=True):
        word.shade = shade


def with_bullets(words: list[Word], dots: list[Rectangle]) -> list[Word]:
    """Browsers draw a list's bullets as shapes. Each becomes a word, before the one that it marks."""
    dots = sorted(dots, key=lambda dot: dot.top)
    marked: list[Word] = []
    for word in words:
        size = word.style.size
        first, last = (
            bisect_left(dots, y, key=lambda dot: dot.top) for y in (word.baseline - size, word.baseline)
        )
        if dot := next((d for d in dots[first:last] if 0 < word.left - d.right < _BULLET_REACH * size), None):
            dots.remove(dot)
            marked.append(
                replace(word, text="•", left=dot.left, right=dot.right, space=word.left - dot.right)
            )
        marked.append(word)
    return marked


def _is_dot(box: Rectangle) -> bool:
    return all(_DOT_SIZES[0] < side < _DOT_SIZES[1] for side in (box.right - box.left, box.bottom - box.top))


def _fill_colour(path: pdfium.PdfObject) -> Colour | None:
    *channels, alpha = parts = [ctypes.c_uint() for _ in range(4)]
    is_seen = raw.FPDFPageObj_GetFillColor(path.raw, *parts) and alpha.value
    return tuple(channel.value for channel in channels) if is_seen else None


def _outlines(path: pdfium.PdfObject, view: View) -> Iterator[list[Point]]:
    matrix, holder = path.get_matrix(), path.container
    while holder is not None:
        matrix, holder = matrix.multiply(holder.get_matrix()), holder.container
    x, y = ctypes.c_float(), ctypes.c_float()
    outline: list[Point] = []
    for index in range(raw.FPDFPath_CountSegments(path.raw)):
        segment = raw.FPDFPath_GetPathSegment(path.raw, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if outline and raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO:
            yield outline
            outline = []
        outline.append(view.point(*matrix.on_point(x.value, y.value)))
    if outline:
        yield outline


def _bounds(points: Iterable[Point]) -> Rectangle:
    xs, ys = zip(*points, strict=True)
    return Rectangle(min(xs), min(ys), max(xs), max(ys))


def _thickness(box: Rectangle) -> float:
    return min(box.right - box.left, box.bottom - box.top)


def _merged(pieces: Iterable[Ruling]) -> list[Ruling]:
    """Pieces that continue each other as one line, in order. Lines in one track get the same place."""
    tracks: list[list[Ruling]] = []
    for piece in sorted(pieces):
        if tracks and piece.at - tracks[-1][0].at <= TOUCHING:
            tracks[-1].append(piece)
        else:
            tracks.append([piece])
    merged: list[Ruling] = []
    for track in tracks:
        at = (track[0].at + track[-1].at) / 2
        for _, start, end in sorted(track, key=lambda piece: piece.start):
            if merged and merged[-1].at == at and start <= merged[-1].end + TOUCHING:
                merged[-1] = Ruling(at, merged[-1].start, max(end, merged[-1].end))
            else:
                merged.append(Ruling(at, start, end))
    return [ruling for ruling in merged if ruling.end - ruling.start > 2 * TOUCHING]
