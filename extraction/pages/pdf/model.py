"""What is printed on a page, and the blocks that it makes.

Places are in points, with y growing downward and the page turned so that most of its text is level.
Distances that depend on the type are given in ems: multiples of the font size.
"""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

ASCENT, DESCENT = 0.8, 0.2
"""In ems, how far type reaches above and below its baseline. Fonts' own figures are often wrong."""
_LARGER = 1.12
"""The least step between sizes that is meant to show, as from 8 points to 9."""


class Rectangle(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class Style(NamedTuple):
    size: float
    is_bold: bool = False
    is_italic: bool = False
    colour: int = 0

    def is_larger_than(self, other: "Style") -> bool:
        return self.size >= _LARGER * other.size

    def stands_out_from(self, other: "Style") -> bool:
        is_bolder = self.is_bold and not other.is_bold
        return self.is_larger_than(other) or (is_bolder and not other.is_larger_than(self))


@dataclass(slots=True, eq=False)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    style: Style
    order: int
    """Its turn in the drawing of the page. Most programs draw in the order of reading."""
    page: int
    shown_at: Rectangle
    """Its place on the page as a viewer shows it."""
    space: float = 0.0
    """The width of a space character that follows it."""
    is_attached: bool = False
    """Whether it follows the word before without a space, as a footnote's mark does."""
    shade: int = 0
    """A number for the colour behind it, or 0 for none."""

    @property
    def middle(self) -> float:
        return self.baseline - (ASCENT - DESCENT) / 2 * self.style.size


def usual_style(words: Iterable[Word]) -> Style:
    letters: Counter[Style] = Counter()
    for word in words:
        letters[word.style] += len(word.text)
    return max(letters, key=letters.__getitem__)


class Phrase:
    """Words on one line with no more than spaces between them."""

    __slots__ = ("left", "right", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.left = min(word.left for word in words)
        self.right = max(word.right for word in words)

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Frame(NamedTuple):
    """A page, or a column of one, through which text runs from top to bottom."""

    page: int
    column: int
    right: float
    """How far its lines may reach."""


class TextLine:
    """The phrases on one baseline, from left to right."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self.phrases = phrases
        self.words = [word for phrase in phrases for word in phrase.words]
        self.style = usual_style(self.words)
        self.baseline = next(word.baseline for word in self.words if word.style == self.style)
        self.left, self.right = phrases[0].left, max(phrase.right for phrase in phrases)
        self.frame = Frame(self.words[0].page, 0, math.inf)
        self.has_rule_above = False

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    def gap_below(self, above: "TextLine") -> float:
        """The white between the two lines, in ems."""
        white = self.baseline - ASCENT * self.style.size - above.baseline - DESCENT * above.style.size
        return white / min(self.style.size, above.style.size)

    def stands_out_from(self, style: Style) -> bool:
        return all(word.style.stands_out_from(style) for word in self.words if word.text[0].isalnum()) and (
            self.style.stands_out_from(style)
        )


class Ruling(NamedTuple):
    """A level or upright line: where it lies, and how far it reaches along its length."""

    at: float
    start: float
    end: float


@dataclass
class Rulings:
    level: list[Ruling] = field(default_factory=list)
    upright: list[Ruling] = field(default_factory=list)
    shade_edges: list[Ruling] = field(default_factory=list)
    """The upper and lower edges of coloured backgrounds."""
    shades: list[tuple[Rectangle, int]] = field(default_factory=list)
    """Each background with a number for its colour, the undermost first."""
    dots: list[Rectangle] = field(default_factory=list)


Passage = list[list[Word]]
"""Text that runs on, by the lines over which it was wrapped."""


@dataclass(eq=False)
class Cell:
    column: int
    lines: list[TextLine]
    colspan: int = 1
    rowspan: int = 1
    room: float = 0.0
    """The width that its text could fill."""

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


Row = list[Cell]
"""The cells that start in a row, from left to right."""


def page_of(row: Row, end: int = 0) -> int:
    """The page that the row starts on, or with -1 that which it ends on."""
    return sorted(line.words[0].page for cell in row for line in cell.lines)[end]


@dataclass(eq=False)
class Table:
    rows: list[Row]
    edges: list[float]
    """Where each column starts, and where the last one ends."""
    is_ruled: bool = False
    header_count: int = 0
    rows_apart: set[int] = field(default_factory=set)
    """The rows, such as totals, that their type or background sets apart."""

    @property
    def width(self) -> int:
        return len(self.edges) - 1

    @property
    def words(self) -> list[Word]:
        return [word for row in self.rows for cell in row for line in cell.lines for word in line.words]


@dataclass
class Paragraph:
    passages: list[Passage]
    is_item: bool = False
    """Whether a bullet or a number opens it."""


@dataclass
class Heading:
    passage: Passage
    style: Style


Block = Table | Paragraph | Heading
