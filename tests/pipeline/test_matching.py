"""Sources that hold no example and share no row."""

from dataclasses import replace

import pytest

from extraction import Examples, InputError, extract
from extraction.resolve.guesses import trust_in
from extraction.resolve.sources import NO_LIST
from tests.support.courts import (
    COLUMNS,
    EXAMPLES,
    NORTH,
    OTHER_THINGS,
    PAGES,
    SOUTH,
    WEST,
    cases,
    courts,
    docket,
)

NAMES = Examples(COLUMNS)
PHONES = "<table><tr><th>Room<th>Phone" + "".join(
    f"<tr><td>{room}<td>555 01{n}4" for n, room in enumerate(("Registry", "Library", "Archive", "Cashier"))
)


@pytest.fixture(scope="module")
def table():
    return extract(EXAMPLES, courts("north", "south", "west"))


def test_examples_of_one_site_read_the_others(table):
    assert (table.columns, cases(table.rows)) == (COLUMNS, NORTH + SOUTH + WEST)


def test_a_matched_source_says_so(table):
    assert [source.origin for source in table.sources] == ["taught", "matched", "matched"]
    assert [source.examples_found for source in table.sources] == [(0, 1, 2), (), ()]
    assert set(table.sources[1].matching.rows) <= set(SOUTH)
    assert [note.partition(":")[0] for note in table.notes if "Matched" in note] == ["south", "west"]


def test_no_value_is_surer_than_the_guess_at_its_column(table):
    south = table.sources[1]
    for row in table.rows[10:20]:
        assert all(cell.confidence <= trust_in(south.matching, name) for name, cell in row.cells.items())


def test_the_order_of_the_sources_does_not_matter(table):
    turned = extract(EXAMPLES, courts("west", "south", "north"))
    assert turned.sources[::-1] == table.sources
    assert cases(turned.rows) == WEST + SOUTH + NORTH


def test_a_column_that_a_site_lacks_stays_empty():
    table = extract(EXAMPLES, courts("north", south=docket(SOUTH, ("Docket", "Case"))))
    assert cases(table.rows) == NORTH + [(case, number, "") for case, number, _ in SOUTH]
    assert 0 < table.rows[-1].blanks["Filed"] < 1
    assert "It seems to lack “Filed”." in table.notes[-1]


def test_a_guess_that_headings_give_a_column_never_looks_sure():
    days = ("2032-01-14", "2032-02-15", "2032-03-16")
    wanted = [(case, number, days[n // 3]) for n, (case, number, _) in enumerate(SOUTH[:9])]
    lines = [f"<li><b>{case}</b> Docket: {number}" for case, number, _ in wanted]
    page = "".join(
        f"<h2>{day}</h2><ul>{''.join(lines[3 * n : 3 * n + 3])}</ul>" for n, day in enumerate(days)
    )
    south = extract(EXAMPLES, courts("north", south=page)).sources[1]
    assert cases(south.records) == wanted
    assert south.matching.columns["Filed"].confidence <= 0.8


def test_a_page_of_other_things_is_refused_with_the_reason():
    table = extract(EXAMPLES, courts("north", menu=OTHER_THINGS))
    assert cases(table.rows) == NORTH
    assert "seems to have your columns. Its main list starts with “Home”." in table.sources[1].error


@pytest.mark.parametrize("options", [{"match_columns": False}, {"method": "base"}, {"method": "clique"}])
def test_with_the_switch_off_or_another_method_such_a_source_is_refused(options):
    table = extract(EXAMPLES, courts("north", "south"), **options)
    assert (cases(table.rows), table.sources[1].error, table.notes) == (NORTH, NO_LIST, ())
    with pytest.raises(InputError, match="at least one example row"):
        extract(NAMES, courts("north"), **options)


def test_a_source_that_shares_rows_is_taught_as_without_matching():
    sources = courts("north", copy=docket(NORTH[3:], ("Filed", "Case", "Docket")))
    assert extract(EXAMPLES, sources) == extract(EXAMPLES, sources, match_columns=False)


def test_an_example_that_is_found_in_part_by_chance_teaches_nothing():
    lookalike = ("Quill v. Zephyr", *NORTH[0][1:])
    table = extract(EXAMPLES, courts("north", south=docket([lookalike, *SOUTH])))
    assert table.sources[1].origin == "matched"
    assert cases(table.sources[1].records) == [lookalike, *SOUTH]


def test_sources_that_share_rows_only_with_each_other_are_matched():
    table = extract(EXAMPLES, courts("north", "south", mirror=docket(SOUTH)))
    assert [source.origin for source in table.sources] == ["taught", "matched", "matched"]
    assert cases(table.rows) == NORTH + SOUTH


def test_each_step_is_reported_once_and_no_stage_comes_back():
    steps = []
    extract(EXAMPLES, courts("north", "south", "west"), progress=lambda *step: steps.append(step))
    order = ("fetch", "match", "agree", "train", "merge")
    assert steps == sorted(dict.fromkeys(steps), key=lambda step: order.index(step[0]))
    assert steps[-1][0] == "merge"


def test_rules_hold_on_a_matched_source():
    rules = "not Docket matches /.*4318.*/"
    table = extract(EXAMPLES, courts("north", "south"), rules=rules)
    assert [row for row in cases(table.rows) if "4318" in row[1]] == []
    assert cases(table.rows)[12:] == SOUTH[2:]
    assert table.rules[0].changed == 1


@pytest.mark.parametrize("examples", [EXAMPLES, NAMES, None], ids=["examples", "names", "nothing"])
def test_links_are_read_on_a_matched_source(examples):
    pages = courts(north=docket(NORTH, link="/case/{}"), south=docket(SOUTH, link="/view?id={}"))
    table = extract(examples, pages, links=["Case"])
    assert [link for (link,) in cases(table.rows, ["Case link"])] == [
        *(f"https://north.test/case/{case[1]}" for case in NORTH),
        *(f"https://south.test/view?id={case[1]}" for case in SOUTH),
    ]


def test_a_column_of_addresses_takes_nothing_wrong_from_a_matched_source():
    examples = Examples((*COLUMNS, "Page"), tuple((*c, f"https://north.test/case/{c[1]}") for c in NORTH[:3]))
    pages = courts(north=docket(NORTH, link="/case/{}"), south=docket(SOUTH, link="/view?id={}"))
    for (*case, page), own in zip(
        cases(extract(examples, pages).rows[10:], examples.columns), SOUTH, strict=True
    ):
        assert tuple(case) == own
        assert page in ("", f"https://south.test/view?id={own[1]}")


@pytest.mark.parametrize("examples", [EXAMPLES, NAMES], ids=["examples", "names"])
def test_a_matched_source_has_sections(examples):
    pages = courts("north", south=f"<h2>Civil</h2>{docket(SOUTH[:6])}<h2>Criminal</h2>{docket(SOUTH[6:])}")
    table = extract(examples, pages, section_column="Division", exclude=["Criminal"])
    assert cases(table.rows, table.columns)[10:] == [(*case, "Civil") for case in SOUTH[:6]]


def test_column_names_alone_are_enough():
    table = extract(NAMES, courts("north", "south"))
    assert cases(table.rows) == NORTH + SOUTH
    assert [source.origin for source in table.sources] == ["matched", "matched"]
    assert not any("example" in note and "Matched" not in note for note in table.notes)


def test_a_column_that_only_its_name_found_is_never_sure(monkeypatch):
    monkeypatch.setattr("extraction.labels.matching.assignment.Assignment.confidence", lambda *_: 1.0)
    by_name, by_example = (extract(own, courts("north", "south")).sources[1] for own in (NAMES, EXAMPLES))
    assert all(cell.confidence < 0.9 for record in by_name.records for cell in record.cells.values())
    assert {column.confidence for column in by_name.matching.columns.values()} == {0.85}
    assert {column.confidence for column in by_example.matching.columns.values()} == {1}


def test_with_nothing_given_the_first_page_that_has_a_list_gives_the_columns():
    table = extract(None, courts(empty="<p>Closed", south=PAGES["south"], north=PAGES["north"]))
    assert table.columns == table.proposal.columns == ("Filed", "Case", "Docket")
    assert (table.proposal.source, table.proposal.number) == (1, 1)
    assert cases(table.rows) == SOUTH + NORTH


def test_another_list_is_taken_by_its_number():
    pages = courts(north=f"<h1>Cases</h1>{PAGES['north']}<h2>Offices</h2>{PHONES}")
    count = extract(None, pages).proposal.count
    assert any(extract(None, pages, list_number=n).columns == ("Room", "Phone") for n in range(2, count + 1))
    with pytest.raises(InputError, match=f"north has no list 99. Choose from 1 to {count}"):
        extract(None, pages, list_number=99)
    with pytest.raises(InputError, match="The examples choose the list"):
        extract(EXAMPLES, pages, list_number=2)


def test_with_nothing_given_and_no_list_the_sources_say_why():
    table = extract(None, [*courts(empty="<p>Closed"), "missing.html"])
    assert (table.columns, table.rows, table.sources[0].error) == ((), (), "No list was found on the page.")
    assert table.sources[1].error


@pytest.mark.parametrize(("setting", "cause"), [("off", "is off"), ("missing", "doesn't hold a readable")])
def test_without_the_encoder_the_run_goes_on_and_says_so(monkeypatch, setting, cause):
    monkeypatch.setenv("WEBEXTRACT_ENCODER", setting)
    table = extract(EXAMPLES, courts("north", "south"))
    assert cases(table.rows) == NORTH + SOUTH
    assert any("without the sentence encoder" in note and cause in note for note in table.notes)


def test_the_encoder_is_downloaded_and_used(monkeypatch, table):
    monkeypatch.delenv("WEBEXTRACT_ENCODER")
    with_encoder = extract(EXAMPLES, courts("north", "south", "west"))
    if any("could not be downloaded" in note for note in with_encoder.notes):
        pytest.skip("Hugging Face cannot be reached")
    assert cases(with_encoder.rows) == NORTH + SOUTH + WEST
    assert not any("encoder" in note for note in with_encoder.notes)
    assert with_encoder.sources[1].matching != table.sources[1].matching


def test_examples_that_no_page_holds_still_show_the_columns():
    table = extract(replace(EXAMPLES, rows=tuple(WEST[:3])), courts("south"))
    assert (cases(table.rows), table.sources[0].origin) == (SOUTH, "matched")
