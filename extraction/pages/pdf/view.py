"""A PDF's own coordinates, which grow upward, as those of a turned page seen from its top left."""

from extraction.pages.pdf.model import Rectangle


class View:
    def __init__(self, bounds: tuple[float, float, float, float], quarter: int) -> None:
        """`bounds` are left, bottom, right and top. The page is turned clockwise by `quarter` quarters."""
        self.left, self.bottom, self.right, self.top = bounds
        self.quarter = quarter
        sides = (self.right - self.left, self.top - self.bottom)
        self.width, self.height = sides[::-1] if quarter % 2 else sides

    def point(self, x: float, y: float) -> tuple[float, float]:
        if self.quarter == 0:
            return x - self.left, self.top - y
        if self.quarter == 1:
            return y - self.bottom, x - self.left
        if self.quarter == 2:
            return self.right - x, y - self.bottom
        return self.top - y, self.right - x

    def rectangle(self, x0: float, y0: float, x1: float, y1: float) -> Rectangle:
        (x0, y0), (x1, y1) = self.point(x0, y0), self.point(x1, y1)
        return Rectangle(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))

    def as_in(self, other: "View", box: Rectangle) -> Rectangle:
        """Where a rectangle of this view lies in another view of the page."""
        width, height = self.width, self.height
        for _ in range((other.quarter - self.quarter) % 4):
            box = Rectangle(height - box.bottom, box.left, height - box.top, box.right)
            width, height = height, width
        return box
