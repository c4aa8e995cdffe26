"""Made-up sites with a page for each thing, in many kinds of markup and with the usual distractions."""

import random
from html import escape
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile
from zlib import crc32

COLUMNS = ("Name", "Maker", "Price", "Released", "Weight", "Colour")
_WORDS = [
    "Alder", "Birch", "Cedar", "Delta", "Ember", "Fjord", "Grove", "Harbor", "Indigo", "Juniper", "Kestrel",
    "Lark", "Meadow", "Nimbus", "Onyx", "Pebble", "Quartz", "Raven", "Sable", "Tundra", "Umber", "Vale",
    "Willow", "Yarrow", "Zephyr",
]  # fmt: skip
_THINGS = ["Lamp", "Kettle", "Chair", "Desk Fan", "Tent", "Rucksack", "Stove"]
_MAKERS = ["Holm & Sons", "Nordlicht", "Okada Works", "Brightway Ltd.", "Van der Meer", "Tessaro"]
_COLOURS = ["Red", "Slate grey", "Blue", "Forest green", "Black"]
_MONTHS = ["January", "March", "May", "July", "September", "November"]
_CAPTIONS = {
    "Maker": ["Maker", "Manufacturer", "Brand"],
    "Price": ["Price", "Our price", "Cost"],
    "Released": ["Released", "First available", "Since"],
    "Weight": ["Weight", "Net weight"],
    "Colour": ["Colour", "Finish"],
}


def _each(form, around="{}"):
    def write(pairs):
        fields = (form.format(c=caption, v=value, k=key.lower()) for key, caption, value in pairs)
        return around.format("".join(fields))

    return write


def _two_to_a_row(pairs):
    cells = [f"<td><b>{caption}</b></td><td>{value}</td>" for _, caption, value in pairs]
    return (
        "<table>"
        + "".join(f"<tr>{''.join(cells[n : n + 2])}</tr>" for n in range(0, len(cells), 2))
        + "</table>"
    )


def _under_headers(pairs):
    head, body = ("".join(f"<{t}>{pair[n]}</{t}>" for pair in pairs) for t, n in (("th", 1), ("td", 2)))
    return f"<table><tr>{head}</tr><tr>{body}</tr></table>"


STYLES = {
    "terms": _each("<dt>{c}</dt><dd>{v}</dd>", "<dl>{}</dl>"),
    "row headers": _each("<tr><th>{c}</th><td>{v}</td></tr>", "<table>{}</table>"),
    "plain cells": _each("<tr><td>{c}</td><td>{v}</td></tr>", "<table>{}</table>"),
    "two to a row": _two_to_a_row,
    "column headers": _under_headers,
    "boxes": _each('<div class="row"><div class="a">{c}</div><div class="b">{v}</div></div>'),
    "bullets": _each("<li>{c}: {v}</li>", "<ul>{}</ul>"),
    "bold captions": _each("<b>{c}:</b> {v}<br>", "<p>{}</p>"),
    "spans": _each("<li><span>{c}</span> <span>{v}</span></li>", "<ul>{}</ul>"),
    "small headings": _each("<h4>{c}</h4><p>{v}</p>"),
    "classes": _each('<div class="{k}">{v}</div>'),
    "inline classes": _each('<span class="{k}">{v}</span> ', "<p>{}</p>"),
    "one line": _each("<b>{c}:</b> {v} | ", "<p>{}</p>"),
    "microdata": _each('<div><span itemprop="{k}">{v}</span></div>'),
}


def things(count, seed=0):
    """Weight and colour are optional, but the first three things have everything."""
    rng = random.Random(seed)
    names = rng.sample([f"{a} {b} {c}" for a in _WORDS for b in _WORDS if a != b for c in _THINGS], count)
    return [
        (
            name + rng.choice(["", "", "", " 2", ": Travel Edition"]),
            rng.choice(_MAKERS),
            f"${rng.randint(5, 900)}.{rng.randint(0, 99):02}",
            f"{rng.choice(_MONTHS)} {rng.randint(1, 28)}, {rng.randint(1990, 2024)}",
            f"{rng.randint(100, 990)} g" * (number < 3 or rng.random() < 0.7),
            rng.choice(_COLOURS) * (number < 3 or rng.random() < 0.7),
        )
        for number, name in enumerate(names)
    ]


def item_page(thing, others, style, seed=0):
    """The seed settles the site's template, and the thing what varies from page to page."""
    site, rng = random.Random(f"{style} {seed}"), random.Random(thing[0])
    captions = {column: site.choice(own) for column, own in _CAPTIONS.items()}
    has_related, has_filters, has_reviews, is_shuffled = (site.random() < 0.6 for _ in range(4))
    heading = site.choice(["<h1>{}</h1>", '<h2 class="title">{}</h2>', '<div id="name"><b>{}</b></div>'])
    pairs = [(c, captions[c], escape(v)) for c, v in zip(COLUMNS[1:], thing[1:], strict=True) if v]
    for key, value in (("Stock", f"{rng.randint(1, 99)} left"), ("Packed", f"{rng.randint(100, 990)} g")):
        if rng.random() < 0.5:
            pairs.insert(rng.randrange(len(pairs) + 1) if is_shuffled else len(pairs), (key, key, value))
    related = "".join(
        f'<div class="card"><a href="/p/{n}">{escape(other[0])}</a><p>{escape(other[1])}</p>'
        f"<p>{captions['Price']}: {other[2]}</p></div>"
        for n, other in enumerate(rng.sample(others, min(4, len(others))))
    )
    filters = "".join(f'<li><a href="/f">{escape(value)}</a></li>' for value in _MAKERS + _COLOURS)
    reviews = "".join(
        f'<div class="review"><p>Bought: {rng.choice(_MONTHS)} {rng.randint(1, 28)}, 2025</p>'
        f"<p>{' '.join(rng.sample(_WORDS, 9)).capitalize()}.</p></div>"
        for _ in range(rng.randint(0, 3))
    )
    return (
        f'<!doctype html><title>Shop</title><body class="page-{rng.randint(1, 999)}">'
        '<nav><a href="/">Home</a> <a href="/help">Help</a></nav>'
        + f"<aside><ul>{filters}</ul></aside>" * has_filters
        + f'<main><p class="trail"><a href="/">Shop</a> › {escape(thing[0][:14])}</p>'
        + '<p class="badge">New this week</p>' * (rng.random() < 0.3)
        + heading.format(escape(thing[0]))
        + f'<section class="facts">{STYLES[style](pairs)}</section>'
        + f"<section><h3>Reviews</h3>{reviews}</section>" * has_reviews
        + f'<section class="more"><h3>You may also like</h3>{related}</section>' * has_related
        + "</main><footer><p>Free delivery over $50.00</p></footer>"
    )


def item_pages(rows, style="terms", seed=0):
    return {f"p{n}.html": item_page(row, rows[:n] + rows[n + 1 :], style, seed) for n, row in enumerate(rows)}


def list_page(rows, first=0, more="", folder="/p/"):
    """It shows names and prices. Each row also links to its maker, which is not where the rest is."""
    cards = "".join(
        f'<li class="card"><a href="/makers/{_MAKERS.index(row[1])}"><img src="/logo.png" alt=""></a>'
        f'<h3><a href="{folder}{n}.html">{escape(row[0])}</a></h3><span class="price">{row[2]}</span></li>'
        for n, row in enumerate(rows, first)
    )
    return f'<!doctype html><nav><a href="/">Home</a></nav><h1>All things</h1><ul>{cards}</ul>{more}'


def serve_shop(site, rows, per_page=None, style="terms"):
    """Returns the first list page's address. Each thing's page answers a conditional request."""
    per_page = per_page or len(rows)
    for start in range(0, len(rows), per_page):
        number = start // per_page + 1
        more = f'<a rel="next" href="/list/{number + 1}">Next</a>' * (start + per_page < len(rows))
        site.page(f"/list/{number}", list_page(rows[start : start + per_page], start, more))
    for number, maker in enumerate(_MAKERS):
        site.page(f"/makers/{number}", f"<h1>{escape(maker)}</h1><p>Founded long ago.</p>")
    for number, row in enumerate(rows):
        serve_thing(site, number, item_page(row, rows[max(number - 5, 0) : number] or rows[1:5], style))
    return site.url("/list/1")


def serve_thing(site, number, body):
    path, tag = f"/p/{number}.html", f'"{crc32(body.encode())}"'
    site.page(path, status=304)
    unchanged = site.routes[path]
    site.page(path, body, headers={"ETag": tag})
    whole = site.routes[path]
    return site.route(path, lambda own: (unchanged if own.headers["If-None-Match"] == tag else whole)(own))


def as_zip(files):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, body in files.items():
            archive.writestr(name, body)
    return file.getvalue()


def values_of(table):
    return [tuple(row.cells[c].value if c in row.cells else "" for c in table.columns) for row in table.rows]
