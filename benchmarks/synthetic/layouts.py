"""Rows written out as people lay lists out, amid text that is not wanted."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import groupby

from benchmarks.synthetic.values import KINDS, Language, Maker

Row = dict[str, str]
Render = Callable[[list[Row]], str]
_WRAPS = ("{}", "{}", "{}", "<b>{}</b>", "<i>{}</i>", '<a href="/x">{}</a>', "“{}”")
_JOINS = (
    " - {}",
    " – {}",
    ", {}",
    ", {}",
    " ({})",
    " ({})",
    " [{}]",
    ": {}",
    " | {}",
    ". {}",
    " / {}",
    " — {}",
)


class Sheet:
    """One source's rows, with the unwanted columns that it shows beside the wanted ones."""

    def __init__(self, language: Language, rows: list[Row], columns: list[str], name: str) -> None:
        self.language, self.random = language, language.random
        random = self.random
        self.columns = random.sample(columns, len(columns)) if random.random() < 0.4 else list(columns)
        self.rows = [{column: escape(value, quote=False) for column, value in row.items()} for row in rows]
        unused = [kind for kind in sorted(KINDS) if not any(column.startswith(kind) for column in columns)]
        for kind in random.sample(unused, random.choice((0, 0, 1, 1, 2))):
            maker, style, share = Maker(kind, language), random.randrange(60), random.choice((1, 1, 0.3))
            self.columns.insert(random.randint(1, len(self.columns)), kind)
            for row in self.rows:
                if random.random() < share:
                    row[kind] = escape(maker.write(maker.make(), style), quote=False)
        self.columns.sort(key=lambda column: column.startswith("prose"))
        self.labels = {column: language.phrase(1, 2) for column in self.columns}
        self.name = name

    def line_writer(self, columns: list[str], *, markup: bool = True) -> Callable[[Row], str]:
        random = self.random
        joins = [*_JOINS, f" {self.language.coin(1)} {{}}", f" {self.language.coin(1)} {{}}"]
        forms = {
            column: random.choice(joins).format(
                random.choice(_WRAPS if markup and random.random() < 0.6 else ("{}",))
            )
            for column in columns
        }
        opening = random.choice(_WRAPS if markup else ("{}",))

        def write(row: Row) -> str:
            held = [column for column in columns if column in row]
            pieces = [
                (opening if column == columns[0] else forms[column]).format(row[column]) for column in held
            ]
            remark = f" ({self.language.phrase(2, 6).lower()})" * (random.random() < 0.04)
            return "".join(pieces).lstrip(" ,.:|/–—-") + remark

        return write


def _bullets(sheet: Sheet) -> Render:
    write = sheet.line_writer(sheet.columns)
    outer, inner = sheet.random.choice((("ul", "li"), ("ol", "li"), ("div", "p")))
    crowding, joint = (
        sheet.random.choice((0, 0, 0, 0, 0.15, 0.3, 0.9)),
        sheet.random.choice(("; ", "; ", " • ")),
    )

    def render(rows: list[Row]) -> str:
        breaks = [joint if sheet.random.random() < crowding else f"</{inner}><{inner}>" for _ in rows[1:]]
        items = "".join(before + write(row) for before, row in zip(["", *breaks], rows, strict=True))
        return f"<{outer}><{inner}>{items}</{inner}></{outer}>"

    return render


def _lines(sheet: Sheet) -> Render:
    is_plain, bullet = sheet.random.random() < 0.5, sheet.random.choice(("", "", "{}. ", "* "))
    write = sheet.line_writer(sheet.columns, markup=not is_plain)

    def render(rows: list[Row]) -> str:
        lines = [bullet.format(number) + write(row) for number, row in enumerate(rows, 1)]
        lines = [sheet.language.phrase(2, 7), ""] * (sheet.random.random() < 0.5) + lines
        return "<pre>{}</pre>".format("\n".join(lines)) if is_plain else f"<p>{'<br>'.join(lines)}</p>"

    return render


def _table(sheet: Sheet) -> Render:
    tag, is_ranked = sheet.random.choice(("th", "th", "td")), sheet.random.random() < 0.3
    head = f"<{tag}>#</{tag}>" * is_ranked + "".join(
        f"<{tag}>{sheet.labels[c]}</{tag}>" for c in sheet.columns
    )

    emphasised = sheet.random.choice((0, 0, 1))

    def cell(row: Row, column: str) -> str:
        value = (
            f"<b>{row.get(column, '')}</b>" if len(row[sheet.name]) % 5 < emphasised else row.get(column, "")
        )
        return (
            f'<td><a href="/x">{value}</a></td>'
            if column == sheet.name and sheet.random.random() < 0.8
            else f"<td>{value}</td>"
        )

    def render(rows: list[Row]) -> str:
        lines = (
            f"<td>{n}</td>" * is_ranked + "".join(cell(row, c) for c in sheet.columns)
            for n, row in enumerate(rows, 1)
        )
        return f"<table>{''.join(f'<tr>{line}</tr>' for line in (head, *lines))}</table>"

    return render


def _cards(sheet: Sheet) -> Render:
    random = sheet.random
    labelled, classed = random.random() < 0.5, random.random() < 0.6
    tag, action = (
        random.choice(("p", "div", "li")),
        f'<a href="/x">{sheet.language.phrase(1, 2)}</a>' * random.randint(0, 1),
    )
    card = random.choice(('<div class="card"><h3>{}</h3>{}</div>', "<h3>{}</h3>{}", "<div><b>{}</b>{}</div>"))

    def field(row: Row, column: str) -> str:
        style = f' class="{column}"' * classed
        return f"<{tag}{style}>{f'{sheet.labels[column]}: ' * labelled}{row[column]}</{tag}>"

    def body(row: Row) -> str:
        fields = "".join(
            field(row, column) for column in sheet.columns if column in row and column != sheet.name
        )
        return (f"<ul>{fields}</ul>" if tag == "li" else fields) + action

    return lambda rows: (
        f"<section>{''.join(card.format(row[sheet.name], body(row)) for row in rows)}</section>"
    )


def _pairs(sheet: Sheet) -> Render:
    write = sheet.line_writer([column for column in sheet.columns if column != sheet.name] or [""])
    outer, pair = sheet.random.choice((("dl", "<dt>{}</dt><dd>{}</dd>"), ("div", "<p><b>{}</b><br>{}</p>")))
    return lambda rows: (
        f"<{outer}>{''.join(pair.format(row[sheet.name], write(row)) for row in rows)}</{outer}>"
    )


def _gathered(sheet: Sheet, shared: str) -> str:
    """A line for each value of one column, with all the names that have it."""
    wrap, joint = sheet.random.choice((("<i>{}</i>", ", "), ("“{}”", ", "), ("{}", "; "), ("《{}》", "、")))
    form = sheet.random.choice(("<li>{0}: {1}</li>", "<li>{0} – {1}</li>", "<li>{1} ({0})</li>"))
    groups = groupby(sheet.rows, lambda row: row[shared])
    lines = (
        form.format(value, joint.join(wrap.format(row[sheet.name]) for row in own)) for value, own in groups
    )
    return f"<ul>{''.join(lines)}</ul>"


Layout = Callable[[Sheet], Render]
LAYOUTS: tuple[Layout, ...] = (
    _bullets,
    _bullets,
    _bullets,
    _lines,
    _lines,
    _table,
    _table,
    _cards,
    _cards,
    _pairs,
)


def render_page(
    language: Language, rows: list[Row], columns: list[str], name: str, layouts: Sequence[Layout] = LAYOUTS
) -> tuple[str, list[Row]]:
    """The page, and the rows in its order."""
    random = language.random
    groupable = [
        c for c in columns if c.startswith(("category", "year", "owner")) and all(c in row for row in rows)
    ]
    heading = groupable[0] if groupable and random.random() < (0.6 if len(columns) == 2 else 0.3) else ""
    rows = sorted(rows, key=lambda row: row.get(heading, ""))
    sheet = Sheet(language, rows, [column for column in columns if column != heading], name)
    render = (layout := random.choice(layouts))(sheet)
    length = random.choice((len(rows), len(rows), len(rows) // 2 + 1))
    sections = groupby(enumerate(sheet.rows), lambda item: item[1][heading] if heading else item[0] // length)
    body = "".join(
        f"<h2>{title if heading else language.phrase(1, 3)}</h2>{render([row for _, row in own])}"
        for title, own in sections
    )

    if heading and len(sheet.columns) == 1 and random.random() < 0.6:
        body = _gathered(sheet, heading)

    def links(wrapper: str) -> str:
        items = (f'<li><a href="/x">{language.phrase(1, 3)}</a></li>' for _ in range(random.randint(2, 6)))
        return wrapper.format(f"<ul>{''.join(items)}</ul>") * (random.random() < 0.6)

    def prose() -> str:
        return f"<p>{language.sentence()} {language.sentence()}</p>" * random.randint(0, 1)

    top = f"{links('<nav>{}</nav>')}<h1>{language.phrase(2, 5)}</h1>{prose()}"
    bottom = f"{links(f'<h2>{language.phrase(1, 2)}</h2>{{}}')}{prose()}"
    return f'<meta charset="utf-8">{top}{body}{bottom}<!-- {layout.__name__} -->', rows
