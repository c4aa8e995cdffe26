"""A page's characters, as PDFium gives them, gathered into words."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from extraction.pages.pdf.model import ASCENT, DESCENT, Rectangle, Style, Word
from extraction.pages.pdf.view import View

_WORD_GAP = 0.22
"""In ems: wider than kerning, and narrower than the space of nearly every font."""
_TRACKING = (0.07, 0.5)
"""In ems, the gaps between the letters of spaced type. Letters further apart are cells."""
_MAX_OVERLAP = 0.5
"""In ems. A character that starts further back belongs to other text, printed over this."""
_RAISED = 0.2
"""In ems, the shift of the baseline that makes a superscript or subscript."""
_MAX_SLANT = math.radians(10)
"""Text further off level or upright is a watermark or a stamp."""
_SIZES_BY_HEIGHT = (0.3, 3.0)
"""A size outside these multiples of a character's height is in the units of a bitmap font."""
_BOLD_NAME = re.compile(r"bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|[-,]bd", re.IGNORECASE)
_ITALIC_NAME = re.compile(r"ital|obli|cmti|sfti|-it$", re.IGNORECASE)
_FIXED_NAME = re.compile(r"mono(?!type)|courier|consol|cmtt|sftt", re.IGNORECASE)
_FIXED_FLAG, _ITALIC_FLAG, _BOLD_FLAG = 1, 1 << 6, 1 << 18
_LEADER = re.compile(r"(?:[.·_] ?){4,}|(?:… ?){2,}\.*|[-=─]{5,}|^[-=+ ]*(?:--|==)[-=+ ]*$")
_LINE_END_HYPHEN = 2
"""The code that PDFium puts in place of a hyphen at the end of a line."""
_SPACING_ACCENTS = {"´": "\u0301", "`": "\u0300", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c",
                    "¸": "\u0327", "˚": "\u030a", "˝": "\u030b", "˘": "\u0306"}  # fmt: skip


class _Pen(NamedTuple):
    """What the characters of one text object share."""

    style: Style
    quarter: int | None
    """How many quarter turns anticlockwise it is written at. None for a slant."""
    is_hidden: bool
    is_fixed: bool
    """Whether all its letters have one width."""


class _Character(NamedTuple):
    text: str
    box: Rectangle
    baseline: float
    pen: _Pen
    """Its box and baseline are those in the view in which it is level."""
    follows_gap: bool
    """Whether PDFium sees a space before it. That knows a letter's advance, which its box may exceed."""


@dataclass
class PageText:
    view: View
    """The one in which most of the text is level."""
    words: list[Word]
    turned: list[Word]
    """Words that run up or down, each placed at its centre."""
    is_hidden: bool
    """Whether most of it is invisible, as the text that OCR lays over a scan is."""


def read_words(page: pdfium.PdfPage, number: int) -> PageText:
    views = [View(page.get_bbox(), quarter) for quarter in range(4)]
    shown = views[page.get_rotation() // 90]
    runs = groupby(_characters(page, views), lambda character: round(character.baseline))
    characters = [own for _, run in runs for own in _without_tracking(_without_leaders(list(run)))]
    quarters = Counter(character.pen.quarter for character in characters)
    view = views[max(quarters, key=quarters.__getitem__, default=0) or 0]
    is_hidden = 2 * sum(character.pen.is_hidden for character in characters) > len(characters)
    text = PageText(view, [], [], is_hidden)
    for order, (letters, space, is_attached) in enumerate(_gather(characters)):
        main = next((letter for letter in letters if letter.text.isalnum()), letters[0])
        own, style = views[main.pen.quarter or 0], main.pen.style
        left, right = min(c.box.left for c in letters), max(c.box.right for c in letters)
        box = Rectangle(
            left, main.baseline - ASCENT * style.size, right, main.baseline + DESCENT * style.size
        )
        shown_at = own.as_in(shown, box)
        word = Word(
            _spell(letters), left, right, main.baseline, style, order, number, shown_at, space, is_attached
        )
        if own is not view:
            box = own.as_in(view, box)
            word.left = word.right = (box.left + box.right) / 2
            word.baseline = (box.top + box.bottom) / 2
        (text.words if own is view else text.turned).append(word)
    return text


def _characters(page: pdfium.PdfPage, views: list[View]) -> Iterator[_Character]:
    text_page = page.get_textpage()
    handle, count = text_page.raw, text_page.count_chars()
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    pens: dict[bytes, _Pen] = {}
    gap_at = -1
    for index in range(count):
        code = raw.FPDFText_GetUnicode(handle, index)
        text = "-" if code == _LINE_END_HYPHEN else chr(code) if 0 < code < 0x110000 else "\ufffd"
        if text.isspace() and raw.FPDFText_IsGenerated(handle, index):
            gap_at = index + 1 if text == " " else gap_at
            continue
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        owner = raw.FPDFText_GetTextObject(handle, index)
        if (pen := pens.get(address := bytes(owner))) is None:
            pen = pens[address] = _pen(handle, index, owner, box)
        if pen.quarter is not None:
            view = views[pen.quarter]
            place = view.rectangle(box.left, box.bottom, box.right, box.top)
            if place.right > 0 and place.left < view.width and place.bottom > 0 and place.top < view.height:
                start, baseline = view.point(x.value, y.value)
                if place.left < start < place.right:  # the tail of a j reaches back
                    place = Rectangle(start, *place[1:])
                yield _Character(" " if text.isspace() else text, place, baseline, pen, index == gap_at)


def _pen(handle: object, index: int, owner: object, box: raw.FS_RECTF) -> _Pen:
    matrix, name, flags = raw.FS_MATRIX(), ctypes.create_string_buffer(256), ctypes.c_int()
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), flags)
    raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
    font, mode = name.value.decode("latin-1"), raw.FPDFTextObj_GetTextRenderMode(owner)
    size = raw.FPDFText_GetFontSize(handle, index) * math.hypot(matrix.c, matrix.d)
    angle = math.atan2(matrix.b, matrix.a) + math.pi * (size < 0)
    quarter = round(angle / (math.pi / 2))
    height = box.right - box.left if quarter % 2 else box.top - box.bottom
    if height and not font and not _SIZES_BY_HEIGHT[0] < abs(size) / height < _SIZES_BY_HEIGHT[1]:
        size = height
    style = Style(
        max(round(abs(size), 1), 0.1),
        bool(
            _BOLD_NAME.search(font) or flags.value & _BOLD_FLAG or mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        ),
        bool(_ITALIC_NAME.search(font) or flags.value & _ITALIC_FLAG),
        red.value << 16 | green.value << 8 | blue.value,
    )
    is_straight = abs(angle - quarter * math.pi / 2) < _MAX_SLANT
    is_hidden = mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    is_fixed = bool(_FIXED_NAME.search(font) or flags.value & _FIXED_FLAG)
    return _Pen(style, quarter % 4 if is_straight else None, is_hidden, is_fixed)


def _without_leaders(line: list[_Character]) -> list[_Character]:
    """Dots that lead the eye to a price, and rules typed as dashes, are gaps."""
    kept: list[_Character] = []
    end = 0
    for found in _LEADER.finditer("".join(character.text for character in line)):
        first, last = line[found.start()], line[found.end() - 1]
        # Dots far apart are cells of their own, which say "no value".
        if last.box.right - first.box.left <= (len(found[0]) + 1) * first.pen.style.size:
            kept += line[end : found.start()]
            end = found.end()
    return kept + line[end:]


def _without_tracking(line: list[_Character]) -> Iterator[_Character]:
    """Where all letters are spaced apart, each is widened to meet the next."""
    for style, run in groupby(line, lambda character: character.pen.style):
        own = list(run)
        gaps = [b.box.left - a.box.right for a, b in pairwise(own) if a.text.isalpha() and b.text.isalpha()]
        usual = median(gaps) if len(gaps) > 2 else 0
        if _TRACKING[0] < usual / style.size < _TRACKING[1]:
            own = [c._replace(box=c.box._replace(right=c.box.right + usual), follows_gap=False) for c in own]
        yield from own


def _gather(characters: list[_Character]) -> Iterator[tuple[list[_Character], float, bool]]:
    """Each word's characters, the width of the space after it, and whether it touches the word before."""
    letters: list[_Character] = []
    is_attached = False
    for character in characters:
        if character.text == " ":
            if letters:
                yield letters, character.box.right - character.box.left, is_attached
            letters, is_attached = [], False
            continue
        if letters:
            last = letters[-1]
            size = max(last.pen.style.size, character.pen.style.size)
            shift = abs(character.baseline - last.baseline) / size
            touches = shift < ASCENT and _touches(last, character, size)
            is_accent = last.text in _SPACING_ACCENTS or character.text in _SPACING_ACCENTS
            if not touches or (shift > _RAISED and not is_accent):
                yield letters, _untyped_space(last, character), is_attached
                # A footnote's number must not become a digit of the number before it.
                letters, is_attached = [], touches and not (last.text + character.text).isdigit()
        letters.append(character)
    if letters:
        yield letters, 0.0, is_attached


def _untyped_space(last: _Character, character: _Character) -> float:
    """In type of fixed width, a gap of one letter is a space, wide as it is."""
    gap, width = character.box.left - last.box.right, last.box.right - last.box.left
    return gap if last.pen.is_fixed and math.isclose(gap, width, rel_tol=0.15) else 0.0


def _touches(last: _Character, character: _Character, size: float) -> bool:
    if last.pen.quarter != character.pen.quarter or character.follows_gap:
        return False
    gap = max(character.box.left - last.box.right, last.box.left - character.box.right)
    steps_back = character.box.left < last.box.left - _MAX_OVERLAP * size
    return gap < _WORD_GAP * size and (not steps_back or is_right_to_left(last.text + character.text))


def is_right_to_left(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


def _spell(letters: list[_Character]) -> str:
    if letters[0].box.left < letters[-1].box.left and all(is_right_to_left(c.text) for c in letters):
        letters = letters[::-1]  # PDFium turns only some words round
    texts = [letter.text for letter in letters]
    for index, accent in enumerate(letters):
        # TeX prints an accent and its letter as two characters in one place.
        if accent.text in _SPACING_ACCENTS:
            centre = (accent.box.left + accent.box.right) / 2
            for near in (index + 1, index - 1):
                if 0 <= near < len(letters) and letters[near].box.left < centre < letters[near].box.right:
                    texts[near] = texts[near].replace("ı", "i") + _SPACING_ACCENTS[accent.text]
                    texts[index] = ""
                    break
    text = "".join(texts)
    if text.isascii():
        return text
    # Characters past U+FFFF come as two halves, and U+FB00 to U+FEFF are ligatures and Arabic letter forms.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    plain = (unicodedata.normalize("NFKC", c) if "\ufb00" <= c < "\ufeff" else c for c in text)
    return unicodedata.normalize("NFC", "".join(plain)) or "\ufffd"
