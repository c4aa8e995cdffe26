"""Courts that list cases, each its own. Their headers say what the columns are, so any matcher reads them."""

from extraction import Examples, Snapshot
from extraction.loading.reading import read_page
from extraction.pipeline import learn

COLUMNS = ("Case", "Docket", "Filed")
_PEOPLE = ("Adams", "Baker", "Cole", "Diaz", "Evans", "Ford", "Gray", "Hunt", "Irwin", "Jones")
_TREES = ("Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir", "Ginkgo", "Hazel", "Juniper", "Larch")
_FORMS = ("{0} v. {1} County", "{1} Mills v. {0}", "State v. {1} {0} Ltd")
NORTH, SOUTH, WEST = (
    [
        (
            form.format(person, _TREES[(n + 3 * court) % 10]),
            f"{31 + court}-{4100 + 211 * court + 7 * n}",
            f"{2031 + court}-{n + 1:02}-{13 + n + court}",
        )
        for n, person in enumerate(_PEOPLE)
    ]
    for court, form in enumerate(_FORMS)
)
EXAMPLES = Examples(COLUMNS, tuple(NORTH[:3]))
_LINKS = ("Home", "About us", "Opening hours", "Our team", "Careers", "Contact", "Privacy policy", "Help")
OTHER_THINGS = "<ul>" + "".join(f'<li><a href="/{n}">{name}</a>' for n, name in enumerate(_LINKS)) + "</ul>"


def docket(cases, order=COLUMNS, *, link=""):
    """A table with these columns. With `link`, a pattern for the docket's number, each case's name is one."""

    def cell(case, name):
        value = case[COLUMNS.index(name)]
        return (
            f'<td><a href="{link.format(case[1])}">{value}</a>' if link and name == "Case" else f"<td>{value}"
        )

    head = "".join(f"<th>{name}" for name in order)
    body = "".join("<tr>" + "".join(cell(case, name) for name in order) for case in cases)
    return f"<table><thead><tr>{head}<tbody>{body}</table>"


PAGES = {
    "north": docket(NORTH),
    "south": docket(SOUTH, ("Filed", "Case", "Docket")),
    "west": docket(WEST, ("Docket", "Filed", "Case")),
}


def courts(*names, **pages):
    """Snapshots of the usual pages with these names, and then of the pages given."""
    chosen = {name: PAGES[name] for name in names} | pages
    return [Snapshot(name, page.encode(), url=f"https://{name}.test/") for name, page in chosen.items()]


def learned(sources, *corrections, examples=EXAMPLES, **options):
    return learn(examples, list(map(read_page, sources)), corrections=corrections, **options).table


def cases(holders, columns=COLUMNS):
    return [tuple(h.cells[c].value if c in h.cells else "" for c in columns) for h in holders]
