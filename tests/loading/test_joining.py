"""Several pages as one source, and what they repeat."""

from dataclasses import fields

import pytest

from extraction.errors import SourceError
from extraction.loading.joining import join_pages
from extraction.loading.reading import read_page
from extraction.pages import dump_page, load_page
from extraction.pages.model import Part
from extraction.pages.repeats import Content, pager_lines
from extraction.types import Snapshot


def sheet(number, *titles):
    records = "".join(f'<li><a href="{title}">{title}</a></li>' for title in titles)
    pager = f'<a href="/all?page={number - 1}">Previous</a> <a href="/all?page={number + 1}">Next</a>'
    html = (
        f'<base href="/{number}/"><body class="p{number}"><h1>Page {number}</h1><ul>{records}</ul><p>{pager}'
    )
    url = f"https://shop.test/all?page={number}"
    return read_page(Snapshot(url, html.encode(), url=url), is_next=True)


@pytest.fixture
def joined():
    return join_pages("books", [sheet(1, "Emma", "Kim"), sheet(2), sheet(3, "Walden")])


def text_of(page, span):
    return page.quote(page.span_of(Part(span.first, span.last)))


def test_records_stand_alike_on_every_sheet_and_keep_their_own_links(joined):
    links = [link for link in joined.links if "?" not in link.written[0]]
    assert [(text_of(joined, joined.elements[link.element]), *link.addresses) for link in links] == [
        ("Emma", "https://shop.test/1/Emma"),
        ("Kim", "https://shop.test/1/Kim"),
        ("Walden", "https://shop.test/3/Walden"),
    ]
    assert len({joined.styled_paths[link.element] for link in links}) == 1
    listed = {text_of(joined, parts[-1]) for each in joined.lists for parts in each.records}
    assert {"Emma", "Kim", "Walden"} <= listed


def test_each_sheet_keeps_its_address_and_place(joined):
    starts = [(each.url[-6:], joined.text[each.start :][:6]) for each in joined.sheets]
    assert starts == [("page=1", "Page 1"), ("page=2", "Page 2"), ("page=3", "Page 3")]
    assert (joined.name, joined.next_url) == ("books", "https://shop.test/all?page=4")


def test_a_joined_page_survives_storage(joined):
    loaded = load_page(dump_page(joined))
    for field in fields(joined):
        assert getattr(loaded, field.name) == getattr(joined, field.name), field.name


def test_too_many_words_in_all_are_refused(monkeypatch):
    monkeypatch.setattr("extraction.loading.joining.MAX_TOKENS", 9)
    with pytest.raises(SourceError, match="more than 9 words"):
        join_pages("books", [sheet(1, "Emma"), sheet(2, "Kim")])


def test_pagers_are_told_from_records(joined):
    assert [text_of(joined, joined.lines[n]) for n in pager_lines(joined)] == ["Previous Next"] * 3


@pytest.mark.parametrize(
    ("first", "second", "repeats"),
    [
        (["Emma", "Kim"], ["Emma", "Kim"], True),
        (["Emma", "Kim"], ["Kim", "Emma"], True),
        (["Emma", "Kim"], [], True),
        (["Emma", "Kim"], ["Kim", "Walden"], False),
        (["Lot 1", "Lot 2"], ["Lot 3", "Lot 4"], False),
        (["Lot 1", "Lot 2"], ["Lot 3"], False),
        (["Lot 1"], ["Lot 2"], False),
    ],
)
def test_a_page_repeats_another_if_no_record_is_new(first, second, repeats):
    assert Content(sheet(2, *second)).repeats(Content(sheet(1, *first))) == repeats
