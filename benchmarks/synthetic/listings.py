"""A made-up site's list, as cards or as a table. Each layout returns the writer of one section's rows."""

from collections.abc import Callable
from itertools import count

from benchmarks.synthetic.layouts import Row
from benchmarks.synthetic.theme import Theme, Writer

Section = Callable[[list[Row]], str]
_CAPTIONS = (
    "{}: {{}}",
    "<b>{}</b> {{}}",
    "<strong>{}:</strong>&nbsp;{{}}",
    "<span>{}</span> <span>{{}}</span>",
)
_JOINS = (" · {}", " | {}", ", {}", " – {}", " ({})", " / {}", "<br>{}")


def _running(theme: Theme, fields: list[str]) -> Writer:
    """Fields that share an element as running text."""
    joins = {field: theme.random.choice(_JOINS) for field in fields}
    if any(
        ", " in row.get(f, "") for row in theme.catalogue.rows for f in fields if not f.startswith("date")
    ):
        joins = {field: join.replace(",", ";") for field, join in joins.items()}
    values = {field: theme.value(field) for field in fields}
    return lambda row: "".join(
        (joins[field] if n else "{}").format(values[field](row))
        for n, field in enumerate(field for field in fields if field in row)
    )


def _filled(form: str, write: Writer, *, keeps_empty: bool = False) -> Writer:
    return lambda row: form.format(text) if (text := write(row)) or keeps_empty else ""


def _details(theme: Theme, fields: list[str]) -> list[Writer]:
    """An element for each field, or for a few together."""
    random, parts = theme.random, []
    if theme.chance(0.12):
        terms = [_filled(f"<dt>{theme.labels[f]}</dt><dd>{{}}</dd>", _running(theme, [f])) for f in fields]
        return [lambda row: f"<dl>{''.join(term(row) for term in terms)}</dl>"]
    caption, captioned = random.choice(_CAPTIONS), random.choice((0, 0, 0.4, 1))
    tags = random.choice(("div", "p", "div p span", "span div small"))
    while fields:
        size = random.choice((1, 1, 1, 1, 2, 3))
        own, fields = fields[:size], fields[size:]
        form = theme.element(tags, theme.catalogue.role(own[0]))
        if len(own) == 1 and theme.chance(captioned):
            form = form.format(caption.format(theme.labels[own[0]]))
        elif own[-1].startswith(("count", "rating")) and len(own) == 1:
            form = form.format(random.choice(("({})", f"{{}} {theme.language.word()}", "{}")))
        elif theme.chance(0.15):
            form = form.format('<i class="icon"></i> {}')
        parts.append(_filled(theme.nest(form), _running(theme, own), keeps_empty=theme.chance(0.15)))
    return parts


def _card_parts(theme: Theme, fields: list[str]) -> list[Writer]:
    random, language, (name, *others) = theme.random, theme.language, fields
    random.shuffle(others)
    if theme.chance(0.12):  # a citation or a line of a menu: the name runs on into other fields
        size = random.randint(1, 3)
        line = _running(theme, [name, *others[:size]])
        return [_filled(theme.element("p div", "line"), line), *_details(theme, others[size:])]
    parts = _details(theme, others)
    badge, words = theme.element("span div", "badge"), [language.word().upper() for _ in range(2)]
    heading, title = theme.nest(theme.element("h3 h3 h4 div strong", "title")), theme.value(name)
    badged, is_inside = random.choice((0, 0, 0.15, 0.4)), theme.chance(0.3)

    def head(row: Row) -> str:
        mark = f"{badge.format(random.choice(words))} " * theme.chance(badged)
        return heading.format(mark + title(row)) if is_inside else mark + heading.format(title(row))

    parts.insert(random.choice((0, 0, 0, 1)), head)
    if theme.chance(0.4):
        parts.insert(0, lambda row: '<a href="/x"><img src="photo.jpg" alt=""></a>' * theme.chance(0.9))
    if theme.chance(0.25):
        tags, tag = theme.element("div", "tags"), theme.element("a span", "tag")
        parts.insert(random.randint(2, len(parts)), lambda row: tags.format(theme.repeated(tag, 0, 4)))
    if theme.chance(0.2):  # as for narrow screens, or a hover panel
        again = _running(theme, [random.choice(fields)])
        parts.append(_filled(theme.element("div", "preview"), again))
    if theme.chance(0.5):
        buttons = [theme.element("a button", "button").format(language.phrase(1, 2)) for _ in range(3)]
        most = random.randint(1, 3)
        parts.append(lambda row: " ".join(buttons[: random.randint(1, most)]))
    return parts


def cards(theme: Theme, fields: list[str], *, is_flat: bool = False) -> Section:
    random, parts, numbers = theme.random, _card_parts(theme, fields), count()
    tag = random.choice(("div", "div", "article", "li"))
    outer = theme.element("ul ol" if tag == "li" and not is_flat else "div section", "list")
    inner, classes, line = theme.nest("{}"), theme.record_classes(), theme.element("div", "row")
    across = random.choice((2, 3, 4)) if tag != "li" and not is_flat and theme.chance(0.25) else 0
    adverts, rule = random.choice((0, 0, 0.1)), random.choice(("<hr>", "<br><br>", "<div></div>"))
    box = theme.element("div" if is_flat else tag, "promo")

    def card(row: Row) -> str:
        body = theme.gap.join(part(row) for part in parts)
        own = body + rule if is_flat else f"<{tag}{classes(next(numbers))}>{inner.format(body)}</{tag}>"
        return own + box.format(theme.advert()) if theme.chance(adverts) else own

    def section(rows: list[Row]) -> str:
        items = [card(row) for row in rows]
        if across:
            items = [line.format("".join(items[n : n + across])) for n in range(0, len(items), across)]
        return ("{}" if is_flat else outer).format(theme.gap.join(items))

    return section


def table(theme: Theme, fields: list[str]) -> Section:
    random, language, fields = theme.random, theme.language, list(fields)
    below = fields.pop() if len(fields) > 2 and theme.chance(0.35) else ""
    has_second_row, under = theme.chance(0.5), _running(theme, [below] if below else [])
    fields.insert(random.choice((0, 0, 1, 2)), fields.pop(0))
    values = {field: _running(theme, [field]) for field in fields}
    cells = {f: theme.element("td", theme.catalogue.role(f)) for f in fields}
    sub_line = random.choice(("<br><small>{}</small>", "<br><em>{}</em>", theme.element("div", "note")))
    remarks, is_ranked, every = random.choice((0, 0, 0.15)), theme.chance(0.2), random.choice((99, 99, 99, 7))
    action = f'<td><a href="/x">{language.word()}</a></td>' * theme.chance(0.3)
    header, classes = (
        random.choice(("<th>{}</th>", "<th>{}</th>", "<td><b>{}</b></td>")),
        theme.record_classes(),
    )
    frame = random.choice(("<table><thead>{}</thead><tbody>{}</tbody></table>", "<table>{}{}</table>"))
    has_total = theme.chance(0.5) and any(field.startswith("count") for field in fields)

    def record(n: int, row: Row) -> str:
        texts = {field: values[field](row) for field in fields}
        note = under(row) if below else language.sentence() * theme.chance(remarks)
        second = f'<tr><td colspan="{len(fields)}">{note}</td></tr>' * bool(note and has_second_row)
        texts[theme.catalogue.name] += sub_line.format(note) * bool(note and not has_second_row)
        own = "".join(cells[field].format(texts[field]) for field in fields)
        return f"<tr{classes(n)}>{f'<td>{n + 1}</td>' * is_ranked}{own}{action}</tr>{second}"

    def total(field: str, rows: list[Row]) -> str:
        if field.startswith("count"):
            return str(sum(int("".join(filter(str.isdigit, row.get(field, "0")))) for row in rows))
        return "Total" * (field == theme.catalogue.name)

    def section(rows: list[Row]) -> str:
        labels = ["#"] * is_ranked + [theme.labels[field] for field in fields] + [""] * bool(action)
        head = f"<tr>{''.join(map(header.format, labels))}</tr>"
        body = "".join(head * (n % every == 0 and n > 0) + record(n, row) for n, row in enumerate(rows))
        sums = "<td></td>" * is_ranked + "".join(f"<td>{total(field, rows)}</td>" for field in fields)
        return frame.format(head, body + f"<tr>{sums}</tr>" * has_total)

    return section
