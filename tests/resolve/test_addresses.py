import pytest

from extraction import Examples, InputError, Snapshot
from extraction.corrections import Join, Reread
from extraction.loading.reading import read_page
from extraction.pipeline import extract_pages
from tests.support.pages import BOOKS, values

SHOP, CLUB = "https://shop.test", "https://club.test"
NUMBERED = [(n, *book) for n, book in enumerate(BOOKS)]
CARD = (
    '<div class="card"><a href="../book/{0}"><img src="/blank.gif" data-src="/covers/{0}.jpg"></a>'
    '<h3><a href="../book/{0}">{1}</a></h3><p><a href="/people/{0}">{2}</a></p>'
    '<p><img src="/icons/clock.png"> {3}</p></div>'
)
LINE = '<li><a href="/who/{0}">{2}</a>: <a href="/read/{0}">{1}</a> ({3}) <img src="/pics/{0}.png"></li>'


def page(form, site=SHOP, rows=NUMBERED):
    body = f'<a href="/"><img src="/logo.png"></a><div>{"".join(form.format(*row) for row in rows)}</div>'
    return read_page(Snapshot(site or "saved", body.encode(), url=site and f"{site}/list/all"))


def table(pages, address="", *, links=(), shown=3, **options):
    rows = [(*book, address.format(n) if n < shown else "") for n, book in enumerate(BOOKS[:3])]
    examples = Examples(("title", "author", "year", "url"), tuple(rows))
    if not address:
        examples = Examples(examples.columns[:3], tuple(BOOKS[:3]))
    return extract_pages(examples.with_links(links), pages, **options)


def urls(holders, column="url"):
    return [value for (value,) in values(holders, [column])]


def numbered(form):
    return [form.format(n) for n in range(len(BOOKS))]


@pytest.mark.parametrize(
    ("typed", "wanted", "kind"),
    [
        (SHOP + "/book/{}", SHOP + "/book/{}", "link"),
        ("http://www.SHOP.test/people/{}/", SHOP + "/people/{}", "link"),
        ("../book/{}", SHOP + "/book/{}", "link"),
        (SHOP + "/covers/{}.jpg", SHOP + "/covers/{}.jpg", "image"),
    ],
)
@pytest.mark.parametrize("shown", [1, 3])
def test_an_example_with_an_address_teaches_its_column(typed, wanted, kind, shown):
    result = table([page(CARD)], typed, shown=shown)
    assert values(result.rows) == BOOKS
    assert urls(result.rows) == numbered(wanted)
    assert result.address_columns == {"url": kind}
    assert result.notes == ()


@pytest.mark.parametrize(
    "form", ['<img src="/c/{0}.jpg"> {1}, {2}, {3}<br>', '{1}, {2}, {3} <img src="/c/{0}.jpg"><br>']
)
@pytest.mark.parametrize("shown", [0, 1])
def test_an_image_between_two_lines_goes_to_its_own(form, shown):
    pages = [page(form)] if shown else [page(form), page(CARD, CLUB)]
    result = table(pages, SHOP + "/c/{}.jpg" if shown else CLUB + "/covers/{}.jpg")
    assert urls(result.sources[0].records) == numbered(SHOP + "/c/{}.jpg")


def test_a_record_without_the_link_does_not_take_another():
    rows = [(*row, f'<a href="https://code.test/{row[0]}">[code]</a>' * (row[0] % 3 < 2)) for row in NUMBERED]
    form = '<li>{1}, {2}, {3} <a href="https://papers.test/{0}.pdf">[pdf]</a> {4}</li>'
    result = table([page(form, rows=rows)], "https://code.test/{}", shown=2)
    assert urls(result.rows) == [f"https://code.test/{n}" * (n % 3 < 2) for n in range(len(BOOKS))]


def test_a_link_around_the_whole_record_is_found():
    result = table([page('<a href="/b/{0}"><div><h3>{1}</h3><p>{2}</p><p>{3}</p></div></a>')], SHOP + "/b/{}")
    assert urls(result.rows) == numbered(SHOP + "/b/{}")


@pytest.mark.parametrize(
    ("taught", "other"),
    [("/book/{}", "/read/{}"), ("/people/{}", "/who/{}"), ("/covers/{}.jpg", "/pics/{}.png")],
)
def test_another_site_gives_the_address_that_plays_the_same_part(taught, other):
    result = table([page(LINE, CLUB), page(CARD, rows=NUMBERED[:10])], SHOP + taught)
    assert urls(result.rows) == numbered(SHOP + taught)[:10] + numbered(CLUB + other)[10:]
    cell = result.rows[5].cells["url"]
    assert [rival.value for rival in cell.alternatives] == [CLUB + other.format(5)]
    assert cell.support + cell.alternatives[0].support == pytest.approx(1)
    assert not cell.is_disputed


def test_a_site_whose_titles_have_no_link_gives_none():
    plain = '<li>{1} by <a href="/who/{0}">{2}</a> ({3})</li>'
    result = table([page(CARD), page(plain, CLUB)], SHOP + "/book/{}")
    assert set(urls(result.sources[1].records)) == {""}


def test_addresses_that_sources_share_teach_a_source_with_no_example():
    form = '<li><a href="/own/{0}">{1}</a>, {2}, {3} <a href="https://shop.test/book/{0}">buy</a></li>'
    result = table([page(CARD, rows=NUMBERED[:10]), page(form, CLUB, NUMBERED[4:])], SHOP + "/book/{}")
    assert urls(result.rows) == numbered(SHOP + "/book/{}")


def test_a_text_column_adds_its_link():
    result = table([page(CARD)], links=["Author", "year"])
    assert result.columns == ("title", "author", "author link", "year", "year link")
    assert urls(result.rows, "author link") == numbered(SHOP + "/people/{}")
    assert result.notes == ("“year link” is empty: no value of “year” is a link.",)


def test_addresses_alone_are_enough():
    result = extract_pages(Examples(("url",), ((SHOP + "/read/0",), (SHOP + "/read/3",))), [page(LINE)])
    assert [row.cells.keys() for row in result.rows] == [{"url"}] * len(BOOKS)
    assert urls(result.rows) == numbered(SHOP + "/read/{}")
    with pytest.raises(InputError, match="No page has a link"):
        extract_pages(Examples(("url",), ((SHOP + "/nowhere",),)), [page(LINE)])


def test_an_address_that_the_page_shows_is_text():
    result = table([page("<li>{1}, {2}, {3}: https://x.test/{0}</li>")], "https://x.test/{}")
    assert (urls(result.rows), result.address_columns) == (numbered("https://x.test/{}"), {})


def test_a_saved_page_takes_its_site_from_the_examples_or_says_that_it_has_none():
    assert urls(table([page(CARD, "")], SHOP + "/book/{}").rows) == numbered(SHOP + "/book/{}")
    assert "are relative" in table([page(CARD, "")], links=["title"]).notes[0]


def test_an_address_on_no_page_leaves_the_rest_of_the_table_whole():
    result = table([page(CARD)], "https://elsewhere.test/{}")
    assert values(result.rows) == BOOKS
    assert result.notes[0].startswith("“url” is empty")


def test_records_that_read_alike_but_lead_elsewhere_stay_two_rows_until_joined():
    pages = [page(CARD, rows=[*NUMBERED, (99, *BOOKS[5]), NUMBERED[6]])]
    result = table(pages, links=["title"])
    assert urls(result.rows, "title link") == [*numbered(SHOP + "/book/{}"), SHOP + "/book/99"]
    records = result.sources[0].records
    assert len(table(pages, links=["title"], corrections=[Join(records[5].ref, records[16].ref)]).rows) == 16


def test_an_address_can_be_the_key():
    pages = [page(CARD, rows=[*NUMBERED, (5, "Another Name", "Ralph Ellison", "1952")])]
    result = table(pages, SHOP + "/book/{}", key=["url"])
    assert (urls(result.rows), result.key) == (numbered(SHOP + "/book/{}"), ("url",))


def test_a_reread_address_teaches_its_source_and_one_that_has_gone_is_lost():
    pages = [page(CARD), page('<li>{1}, {2}, {3} <a href="/more/{0}">more</a></li>', CLUB)]
    record = table(pages, SHOP + "/book/{}").sources[1].records[7]
    assert record.addresses == (CLUB + "/more/7",)
    said = [Reread(record.ref, "url", CLUB + "/gone"), Reread(record.ref, "url", CLUB + "/more/7")]
    result = table(pages, SHOP + "/book/{}", corrections=said)
    assert (urls(result.sources[1].records), result.lost_corrections) == (numbered(CLUB + "/more/{}"), (0,))
    kept = table(
        pages, SHOP + "/book/{}", corrections=[Reread(record.ref, "url", CLUB + "/more/7", teaches=False)]
    )
    expected = urls(table(pages, SHOP + "/book/{}").sources[1].records)
    assert urls(kept.sources[1].records) == [*expected[:7], CLUB + "/more/7", *expected[8:]]
    assert expected[0] != CLUB + "/more/0"


def test_rules_hold_for_text_and_are_refused_for_addresses():
    examples = Examples(
        ("url", "title", "year"), tuple((f"{SHOP}/book/{n}", b[0], b[2]) for n, b in enumerate(BOOKS[:3]))
    )
    assert extract_pages(examples, [page(CARD)], rules="year is a year").rules[0].violations == ()
    with pytest.raises(InputError, match="links, images or sections"):
        extract_pages(examples, [page(CARD)], rules="url always appears")
