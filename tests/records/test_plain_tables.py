"""Any plain table with a header comes back cell for cell, given three of its rows."""

from html import escape
from random import Random

import pytest

from tests.support.pages import rows_of

FIRST = ("Amber", "Basalt", "Cobalt", "Drift", "Ember", "Flint", "Garnet", "Heron", "Indigo", "O'Neill")
SECOND = ("Works", "Mill", "& Sons", "Point", "Labs, Inc.", "No. 2", "(North)", "du Lac")
NOTES = (
    "ok",
    "Closed",
    "see above",
    "Renamed in 2019.",
    "late; 2 of 3 paid",
    "Moved – ask at the desk (room 4)",
    "Why? Nobody knows!",
    "min. 5 kg, max. < 20 kg",
    "Shut for repairs from March to June. The east wing, which flooded twice, stays closed until the "
    "council has voted on its budget: probably not before 2032.",
)
CELLS = {
    "Name": lambda r: f"{r.choice(FIRST)} {r.choice(SECOND)}",
    "Share": lambda r: f"{r.uniform(0, 100):.{r.choice((0, 1))}f}%",
    "Change": lambda r: r.choice("+-−") + str(r.randint(1, 400) / 10),
    "Average": lambda r: r.choice((".5", "1.0", f".{r.randint(100, 999)}")),
    "Grade": lambda r: r.choice("ABC") + r.choice(("+", "-", "")),
    "Passed": lambda r: r.choice("✓✗"),
    "Away": lambda r: r.choice(("@", "")),
    "Stack": lambda r: r.choice(("C", "C++", "C#", ".NET", "F#", "Node.js", "Go", "PL/SQL")),
    "Count": lambda r: r.choice(("n/a", "-", *(f"{r.randrange(10**n):,}" for n in (1, 2, 3, 5)))),
    "Cost": lambda r: r.choice(("${:,.2f}", "${:,.2f}", "-${:.0f}", "(${:.2f})")).format(r.uniform(1, 3000)),
    "Fee": lambda r: f"{r.randint(1, 99)},{r.choice(('00', '50', '95'))} €",
    "Due": lambda r: f"{r.randint(2001, 2030)}-{r.randint(1, 12):02}-{r.randint(1, 28):02}",
    "Opened": lambda r: f"{r.choice(('Jan.', 'May', 'Sept.'))} {r.randint(1, 28)}, {r.randint(1990, 2030)}",
    "Code": lambda r: r.choice(("#{}", "X-{}/b", "00{}", "v2.{}")).format(r.randint(10, 999)),
    "Alias": lambda r: r.choice(('"{}"', "“{}”", "({})", "[{}]", "{}")).format(r.choice(FIRST).lower()),
    "Region": lambda r: r.choice(("North", "North", "South", "North East")),
    "Note": lambda r: r.choice(NOTES),
}


def draw_rows(random, kinds):
    gaps = [0 if kind == "Name" else random.choice((0, 0, 0.25)) for kind in kinds]
    rows = [
        [CELLS[kind](random) * (random.random() >= gap) for kind, gap in zip(kinds, gaps, strict=True)]
        for _ in range(random.randint(6, 24))
    ]
    for _ in range(random.choice((0, 1, 3))):  # a row that differs from its neighbour in one cell
        row, column = random.randrange(len(rows)), random.randrange(len(kinds))
        rows.insert(row, [*rows[row][:column], CELLS[kinds[column]](random), *rows[row][column + 1 :]])
    return rows


def points_at(examples, column):
    """Whether the examples' values in this column are found in no other."""
    others = [other for other in range(len(examples[0])) if other != column]
    return all(any(row[column].lower() not in row[other].lower() for row in examples) for other in others)


def render(random, header, rows):
    marks = [random.choice(("{}", "{}", '<a href="/more">{}</a>', "<b>{}</b>")) for _ in header]
    marked = random.choice((0.3, 0.8, 1))

    def cell(text, mark):
        return f"<td>{(mark if text and random.random() < marked else '{}').format(escape(text))}</td>"

    head = "".join(f"<th>{name}</th>" for name in header)
    body = "\n".join(f"<tr>{''.join(map(cell, row, marks))}</tr>" for row in rows)
    frames = ("<table><thead><tr>{}</tr></thead><tbody>{}</tbody></table>", "<table><tr>{}</tr>{}</table>")
    return random.choice(frames).format(head, body)


def draw_case(seed):
    """A page, the wanted columns, three examples and the expected rows."""
    random, others = Random(seed), list(CELLS)[1:]
    featured = others[seed % len(others)]  # so that every kind of cell is wanted in some table
    while True:
        kinds = [featured, *random.sample(others, random.randint(1, 4))]
        kinds += [featured] * (random.random() < 0.3)
        random.shuffle(kinds)
        kinds.insert(random.choice((0, 0, 1)), "Name")
        header = [f"{kind} {kinds[: n + 1].count(kind)}".removesuffix(" 1") for n, kind in enumerate(kinds)]
        rows, wanted = draw_rows(random, kinds), range(len(kinds))
        if seed % 3:
            wanted = random.sample(wanted, random.randint(2, len(kinds)))
        expected = [tuple(row[column] for column in wanted) for row in rows]
        chosen = random.sample(range(len(rows)), 3)
        # Blank rows and exact repeats may fairly be dropped, so such a table is drawn again.
        is_fair = all(map(any, expected)) and len(set(expected)) == len(expected)
        is_decidable = all(points_at([rows[n] for n in chosen], column) for column in wanted)
        if is_fair and is_decidable and kinds.index(featured) in wanted:
            columns = [header[column] for column in wanted]
            return render(random, header, rows), columns, [expected[n] for n in chosen], expected


@pytest.mark.parametrize("seed", range(40))
def test_a_plain_table_comes_back_cell_for_cell(seed):
    page, columns, examples, expected = draw_case(seed)
    assert rows_of(page, examples=examples, columns=columns) == expected
