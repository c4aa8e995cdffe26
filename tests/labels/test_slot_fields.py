"""What a run makes of the slots: values outside the text, corrections, and look-alike entries."""

from extraction.corrections import Reread
from extraction.loading.reading import read_page
from extraction.pipeline import extract_pages
from extraction.types import Examples, Snapshot

TALKS = [
    ("Tides", "2031-01-04"),
    ("Comets", "2031-01-04"),
    ("Glaciers", "2031-02-11"),
    ("Moss", "2031-03-09"),
]


def run(markup, rows, **options):
    page = read_page(Snapshot("page", markup.encode()))
    return page, extract_pages(Examples(("name", "value"), tuple(rows)), [page], **options)


def values(table):
    return [tuple(cell.value for cell in row.cells.values()) for row in table.rows]


def test_an_attribute_is_named_beside_its_elements_stretch():
    page, table = run(
        "".join(f'<li><b>{n}</b> <time datetime="{d}">soon</time>' for n, d in TALKS), TALKS[:3]
    )
    (mention,) = table.rows[3].cells["value"].mentions
    assert values(table) == TALKS
    assert (mention.place, page.quote(mention.span)) == ("time[datetime]", "soon")


def test_a_groups_attribute_fills_its_records():
    days = {day: "".join(f"<li>{name}</li>" for name, own in TALKS if own == day) for _, day in TALKS}
    _, table = run("".join(f'<ul data-day="{day}">{items}</ul>' for day, items in days.items()), TALKS[:3])
    assert values(table) == TALKS


def test_a_correction_overrules_a_slot():
    rows = [("Ash", "A-"), ("Elm", "B"), ("Oak", "C+"), ("Yew", "B (resit)"), ("Fir", "A+")]
    markup = "<table><tr><th>Pupil<th>Grade" + "".join(f"<tr><td>{n}<td>{g}" for n, g in rows)
    _, table = run(markup, rows[:3])
    assert values(table) == rows
    _, table = run(markup, rows[:3], corrections=[Reread(table.sources[0].records[3].ref, "value", "B")])
    assert values(table) == [*rows[:3], ("Yew", "B"), rows[4]]


def test_entries_that_read_alike_are_two_rows_if_they_lead_to_different_pages():
    rows = [("Cook", "Leeds"), ("Clerk", "York"), ("Porter", "Hull"), ("Driver", "Bath"), ("Driver", "Bath")]

    def listed(pages):
        cards = (
            f'<div><a href="/{n}">{job}</a><p>{town}</p></div>'
            for n, (job, town) in zip(pages, rows, strict=True)
        )
        return values(run("".join(cards), rows[:3])[1])

    assert listed([1, 2, 3, 4, 5]) == rows
    assert listed([1, 2, 3, 4, 4]) == rows[:4]


def test_a_colon_inside_the_emphasis_on_a_name_is_left_out_unless_an_example_keeps_it():
    trees = [("Ash", "grey bark"), ("Elm", "rough leaves"), ("Oak", "acorns"), ("Yew", "red berries")]
    trees += [("Fir", "upright cones"), ("Larch", "soft needles")]
    outside = "".join(f"<li><strong>{name}</strong>: {note}" for name, note in trees[:3])
    inside = "".join(f"<li><strong>{name}:</strong> {note}" for name, note in trees[3:])
    assert values(run(f"<ul>{outside}{inside}", trees[:3])[1]) == trees
    kept = [(f"{name}:", note) for name, note in trees[3:]]
    assert values(run(f"<ul>{inside}", kept[:2])[1]) == kept
