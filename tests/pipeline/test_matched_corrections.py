"""Corrections on matched sources, and the cache that spares a rerun its matching."""

import pytest

from extraction import Examples
from extraction.corrections import ChooseRegion, Confirm, Reject, Reread, Teach
from extraction.labels.matching import matcher
from extraction.saved.cache import RunCache
from tests.support.courts import (
    COLUMNS,
    EXAMPLES,
    NORTH,
    OTHER_THINGS,
    SOUTH,
    WEST,
    cases,
    courts,
    docket,
    learned,
)

SOURCES = courts("north", "south", "west")
SWAPPED = [(case, filed, number) for case, number, filed in SOUTH]


def teach(source, rows):
    return Teach(source, tuple(tuple(zip(COLUMNS, row, strict=True)) for row in rows))


@pytest.fixture(scope="module")
def cache():
    return RunCache()


@pytest.fixture(scope="module")
def before(cache):
    return learned(SOURCES, cache=cache)


def test_one_answer_mends_the_whole_source_and_no_other(before, cache):
    after = learned(SOURCES, teach("south", SWAPPED[:3]), cache=cache)
    assert (cases(after.rows), after.lost_corrections) == (NORTH + SWAPPED + WEST, ())
    assert (after.sources[1].origin, after.sources[1].matching) == ("taught", None)
    assert after.sources[2].matching == before.sources[2].matching
    assert not any(note.startswith("south") for note in after.notes)


def test_undoing_an_answer_restores_the_table(before, cache):
    assert learned(SOURCES, teach("south", SWAPPED[:3]), Teach("west", ()), cache=cache) != before
    assert learned(SOURCES, cache=cache) == before


def test_the_later_of_two_answers_holds(cache):
    after = learned(SOURCES, Teach("south", ()), teach("south", SWAPPED[:3]), cache=cache)
    assert (cases(after.sources[1].records), after.lost_corrections) == (SWAPPED, ())


def test_a_column_that_an_answer_leaves_empty_stays_empty(cache):
    wanted = [(case, "", filed) for case, _, filed in SOUTH]
    assert cases(learned(SOURCES, teach("south", wanted[:3]), cache=cache).sources[1].records) == wanted


def test_an_answer_with_no_rows_refuses_the_source_and_asks_for_no_example(cache):
    after = learned(SOURCES, Teach("south", ()), cache=cache)
    assert (cases(after.rows), after.lost_corrections) == (NORTH + WEST, ())
    assert after.sources[1].error == "You said that it lists something else."
    assert not after.sources[1].needs_example


@pytest.mark.parametrize(
    "answer",
    [
        teach("south", [("Quill v. Zephyr", "Z-9", "May Day")]),
        teach("gone", SOUTH[:3]),
        Teach("south", ((("Judge", SOUTH[0][0]),),)),
    ],
    ids=["rows", "source", "column"],
)
def test_an_answer_that_finds_nothing_is_lost_and_the_guess_stays(before, cache, answer):
    after = learned(SOURCES, answer, cache=cache)
    assert (after.lost_corrections, after.rows, after.sources) == ((0,), before.rows, before.sources)


def test_an_answer_reads_a_source_that_matching_did_not():
    after = learned(SOURCES, teach("south", SOUTH[:3]), match_columns=False)
    assert cases(after.rows) == NORTH + SOUTH


def test_an_answer_for_the_source_of_the_examples_does_not_make_them_missing(cache):
    after = learned(SOURCES, teach("north", NORTH[4:7]), cache=cache)
    assert cases(after.rows) == NORTH + SOUTH + WEST
    assert not any("matches no record" in note for note in after.notes)


def test_a_reread_value_is_certain_and_a_rejected_record_leaves(before, cache):
    first, second, *_ = (record.ref for record in before.sources[2].records)
    after = learned(SOURCES, Reread(first, "Filed", "2033"), Reject(second), cache=cache)
    assert cases(after.rows)[:21] == [*NORTH, *SOUTH, (*WEST[0][:2], "2033")]
    assert [case for case, *_ in cases(after.rows)[21:]] == [case for case, *_ in WEST[2:]]
    assert after.sources[2].records[0].cells["Filed"].confidence == 1
    assert (after.sources[2].origin, after.lost_corrections) == ("matched", ())


def test_a_confirmed_row_is_certain(before, cache):
    said = Confirm(before.sources[1].records[5].ref, tuple(zip(COLUMNS, SOUTH[5], strict=True)))
    row = learned(SOURCES, said, cache=cache).rows[15]
    assert {(cell.origin, cell.confidence) for cell in row.cells.values()} == {("confirmed", 1)}


def test_another_list_of_a_matched_source_can_be_included():
    closed = "".join(f"<li>{case}, {number}, {filed}" for case, number, filed in WEST[:4])
    sources, cache = courts("north", south=f"{docket(SOUTH)}<aside><ul>{closed}</ul></aside>"), RunCache()
    south = learned(sources, cache=cache).sources[1]
    other = next(region for region in south.regions if region.kind == "list" and region.size == 4)
    after = learned(sources, ChooseRegion("south", other.name, True), cache=cache)
    assert (len(after.sources[1].records) + len(after.sources[1].rejected), after.lost_corrections) == (
        14,
        (),
    )
    assert cases(after.sources[1].records)[:10] == SOUTH


@pytest.mark.parametrize("examples", [EXAMPLES, Examples(COLUMNS)], ids=["examples", "names"])
def test_a_stored_cache_gives_the_same_table_without_matching_again(monkeypatch, examples):
    sources, cache, answer = (
        courts("north", "south", menu=OTHER_THINGS),
        RunCache(),
        teach("south", SWAPPED[:3]),
    )
    first = learned(sources, examples=examples, cache=cache)
    stored, fresh = cache.dump(), learned(sources, answer, examples=examples)
    monkeypatch.delattr(matcher, "match_sources")
    reloaded = RunCache(stored)
    assert learned(sources, examples=examples, cache=reloaded) == first
    assert reloaded.dump() == cache.dump() == b""
    assert learned(sources, answer, examples=examples, cache=reloaded) == fresh
    assert learned(sources, examples=examples, cache=RunCache(reloaded.dump() or stored)) == first


@pytest.mark.parametrize("hint", ["", " A hint."])
def test_the_guess_at_a_refused_source_is_not_read_until_it_is_taken_up(monkeypatch, hint):
    monkeypatch.setattr(matcher, "_LEAST_PROBABILITY", 1.01)
    monkeypatch.setattr("extraction.resolve.sources.length_hint", lambda page: hint)
    sources = courts("north", "south")
    table = learned(sources)
    refused = table.sources[1]
    assert (cases(table.rows), refused.origin) == (NORTH, "taught")
    assert "seems to have your columns" in refused.error
    assert cases(learned(sources, teach("south", refused.matching.rows)).rows) == NORTH + SOUTH
    assert learned(sources, Teach("south", ())).sources[1].matching is None
