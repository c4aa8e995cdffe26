"""Layouts that are typed by hand, and keep to no one template."""

from html import escape, unescape
from itertools import pairwise, zip_longest
from textwrap import wrap

from benchmarks.synthetic.layouts import LAYOUTS, Layout, Render, Row, Sheet


def _aligned(sheet: Sheet) -> Render:
    """Columns of plain text. A long last value goes on in the next line."""
    random, (*firsts, last) = sheet.random, sheet.columns
    widths = [max(len(row.get(c, "")) for row in sheet.rows) + random.randint(2, 5) for c in firsts]
    room, joint = random.choice((24, 32, 200, 200)), random.choice(("", "", "- ", "| ")) * bool(firsts)

    def write(row: Row) -> str:
        start = "".join(row.get(c, "").ljust(width) for c, width in zip(firsts, widths, strict=True)) + joint
        lines = wrap(unescape(row.get(last, "")), room, break_long_words=False, break_on_hyphens=False)
        return start + f"\n{' ' * len(start)}".join(map(escape, lines))

    return lambda rows: "<pre>{}</pre>".format("\n".join(map(write, rows)))


def _wrapped(sheet: Sheet) -> Render:
    """Paragraphs of plain text, broken wherever the line is full."""
    random, write = sheet.random, sheet.line_writer(sheet.columns, markup=False)
    bullet, between = random.choice((("* ", "\n"), ("- ", "\n"), ("{}. ", "\n"), ("", "\n\n")))
    width = max(sorted(len(write(row)) for row in sheet.rows)[len(sheet.rows) * 2 // 3], 30)

    def paragraph(number: int, row: Row) -> str:
        text, indent = bullet.format(number) + unescape(write(row)), " " * len(bullet)
        lines = wrap(text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
        return escape("\n".join(lines))

    return lambda rows: f"<pre>{between.join(paragraph(n, row) for n, row in enumerate(rows, 1))}</pre>"


def _commented(sheet: Sheet) -> Render:
    """As a cheat sheet has it: the name, with the rest as a remark beside it or above it."""
    write = sheet.line_writer([c for c in sheet.columns if c != sheet.name] or [""], markup=False)
    outer, form = sheet.random.choice(
        (
            ("<pre><code>{}</code></pre>", "{0:24} # {1}\n"),
            ("<pre><code>{}</code></pre>", "# {1}\n$ {0}\n\n"),
            ("<div>{}</div>", "<p>{1}:</p><pre><code>{0}</code></pre>"),
            ("<div>{}</div>", "<h4><code>{0}</code></h4><p>{1}</p>"),
            ("<ul>{}</ul>", "<li><code>{0}</code> {1}</li>"),
            ("<ul>{}</ul>", "<li>{0}<ul><li>{1}</li></ul></li>"),
        )
    )
    return lambda rows: outer.format("".join(form.format(row[sheet.name], write(row)) for row in rows))


def _side_by_side(sheet: Sheet) -> Render:
    """A table with several records in each row."""
    count = sheet.random.choice((2, 2, 3))
    head = "".join(f"<th>{sheet.labels[column]}</th>" for column in sheet.columns) * count

    def render(rows: list[Row]) -> str:
        groups = zip_longest(*(rows[start::count] for start in range(count)), fillvalue=Row())
        lines = (
            "".join(f"<td>{row.get(c, '')}</td>" for row in own for c in sheet.columns) for own in groups
        )
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in (head, *lines))}</table>"

    return render


def _inconsistent(sheet: Sheet) -> Render:
    """Some lines have another order, or other punctuation."""
    random, columns = sheet.random, sheet.columns
    usual, share = sheet.line_writer(columns), random.choice((0.08, 0.15, 0.3))
    others = [sheet.line_writer(random.choice((columns, columns[::-1]))) for _ in range(random.randint(1, 2))]

    def write(row: Row) -> str:
        return (random.choice(others) if random.random() < share else usual)(row)

    return lambda rows: f"<ul>{''.join(f'<li>{write(row)}</li>' for row in rows)}</ul>"


def _restyled(sheet: Sheet) -> Render:
    """Each section is laid out anew."""
    random = sheet.random

    def render(rows: list[Row]) -> str:
        cuts = sorted({0, len(rows), *(random.randrange(len(rows)) for _ in range(random.randint(1, 2)))})
        return "".join(
            f"<h3>{sheet.language.phrase(1, 3)}</h3>{random.choice(LAYOUTS)(sheet)(rows[start:end])}"
            for start, end in pairwise(cuts)
        )

    return render


QUIRKS: tuple[Layout, ...] = (
    _aligned, _aligned, _wrapped, _commented, _commented, _side_by_side, _inconsistent, _restyled,
)  # fmt: skip
