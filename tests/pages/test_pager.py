"""Which link is a list's next page."""

import pytest

from extraction.loading.reading import read_page
from extraction.types import Snapshot

SITE = "https://shop.test"
BOOKS = "<ul>{}</ul>".format(
    "".join(f'<li><a href="/book/{n}">{title}</a> by someone</li>' for n, title in enumerate(["Emma", "Kim"]))
)


def next_of(markup, at="/books", head=""):
    html = f"<html><head>{head}</head><body>{BOOKS}{markup}</body></html>"
    page = read_page(Snapshot("page", html.encode(), "text/html; charset=utf-8", SITE + at))
    return page.next_url.removeprefix(SITE)


def numbers(address, current=1, marked="<span>{}</span>", wrapper="<div>{}</div>", last=4):
    links = (
        marked.format(n) if n == current and marked else f'<a href="{address(n)}">{n}</a>'
        for n in range(1, last + 1)
    )
    return wrapper.format(" ".join(links))


@pytest.mark.parametrize(
    "label",
    [
        *(
            "Next",
            "NEXT PAGE",
            "Next »",
            "Next&nbsp;&rarr;",
            "Next 20",
            "Older posts",
            "Weiter",
            "Nächste Seite",
        ),
        *("Suivant ›", "Siguiente", "Próxima", "Successiva", "Volgende", "Następna", "Sonraki", "İleri"),
        *(
            "Следующая",
            "Επόμενη",
            "הבא",
            "التالي",
            "अगला",
            "ถัดไป",
            "Tiếp theo",
            "下一页",
            "次へ",
            "次の20件",
            "다음",
        ),
    ],
)
@pytest.mark.parametrize("address", ["/books?page=2", "/more-books.html"])
def test_next_in_many_languages(label, address):
    assert next_of(f'<p><a href="{address}">{label}</a></p>') == address


@pytest.mark.parametrize(
    "link",
    [
        *(f"<a href=@>{arrow}</a>" for arrow in ("&gt;", "›", "»", "→", "&gt;&gt;", "❯")),
        '<a href=@ rel="nofollow next">Onwards</a>',
        '<a href=@ aria-label="Next page"><svg></svg></a>',
        '<a href=@ title="Page suivante"></a>',
        '<a href=@><img src="/right.gif" alt="Next"></a>',
        '<a href=@><img src="/btn_next.gif"></a>',
        '<a href=@><i class="fa fa-chevron-right"></i></a>',
        '<a href=@><span class="sr-only">Next</span></a>',
        '<a href=@ class="pagerNext disabled:opacity-50"></a>',
        "<a href=@>Load more</a>",
    ],
)
@pytest.mark.parametrize("address", ["/books?page=2", "/books?offset=20", "/books?after=x7f"])
def test_links_without_the_word(link, address):
    assert next_of(link.replace("@", f'"{address}"')) == address


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ('<link rel="next" href="?page=2">', "/books?page=2"),
        ('<link rel="NEXT" href="/b">', "/b"),
        ('<link rel="next" href="/my-holiday" title="My holiday">', ""),
        ('<link rel="next" href="/b"><meta property="og:type" content="article">', ""),
        ('<link rel="next" href="https://other.test/books?page=2">', ""),
        ('<link rel="prev" href="?page=2">', ""),
    ],
)
def test_a_next_page_declared_in_the_head(head, expected):
    assert next_of("", head=head) == expected


STYLES = {
    "query": lambda n: f"/books?sort=title&page={n}",
    "from zero": lambda n: f"/books?page={n - 1}",
    "offset": lambda n: f"/books?start={20 * (n - 1)}",
    "path": lambda n: f"/books/page/{n}/",
    "file": lambda n: f"/books/page-{n}.html",
    "bare": lambda n: f"/books/{n}",
    "unknown key": lambda n: f"/books?blatt={n}",
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("marked", ["<b>{}</b>", '<a href="#" aria-current="page">{}</a>', ""])
def test_a_numbered_pager_is_walked_to_its_end(style, marked):
    address = STYLES[style]
    found = [next_of(numbers(address, n, marked), at=address(n)) for n in range(1, 5)]
    assert found == [address(2), address(3), address(4), ""]


@pytest.mark.parametrize("style", STYLES)
def test_a_first_page_need_not_have_its_number_in_its_address(style):
    assert next_of(numbers(STYLES[style])) == STYLES[style](2)


def test_next_outweighs_previous_last_and_the_numbers():
    pager = """<nav class="pagination"><a href="?page=1">«</a><a href="?page=4">‹</a><a href="?page=4">4</a>
        <b>5</b><a href="?page=6">6</a> … <a href="?page=40">40</a>
        <a href="?page=6#top">›</a><a href="?page=40">»</a></nav>"""
    assert next_of(pager, at="/books?page=5") == "/books?page=6"


@pytest.mark.parametrize(
    "ending",
    [
        "<span>Next</span>",
        '<a href="#">Next</a>',
        '<a href="?page=3">Next</a>',
        '<a href="?page=1">Next</a>',
        '<a href="?page=4" class="next disabled">Next</a>',
        '<a href="?page=4" aria-disabled="true">Next</a>',
        '<li class="page-item is-disabled"><a href="?page=4">Next</a></li>',
        '<a href="?page=4" hidden>Next</a>',
    ],
)
def test_the_last_page_has_no_next(ending):
    pager = (
        f'<div class="pager"><a href="?page=2">Previous</a> <a href="?page=2">2</a> <b>3</b> {ending}</div>'
    )
    assert next_of(pager, at="/books?page=3") == ""


NOT_NEXT = {
    "next article": '<a rel="next" href="/my-holiday">Next: My holiday</a>',
    "next post": '<a class="next" href="/my-holiday">Next post</a>',
    "next post by number": '<a rel="next" href="/?p=124">My holiday</a>',
    "carousel": '<div class="carousel"><a href="/offers/b">Next</a></div>',
    "next month": '<a class="next" href="/events?month=5" title="Next month">›</a>',
    "calendar": numbers(lambda n: f"/2024/05/0{n}"),
    "days": numbers(lambda n: f"/day/{n}", wrapper='<div class="calendar">{}</div>'),
    "last": '<div class="pager"><a href="?page=9">Last »</a></div>',
    "double arrow to the last": '<div class="pager"><a href="?page=9">»</a></div>',
    "another host": '<a href="https://other.test/books?page=2">Next</a>',
    "another port": '<a href="https://shop.test:8443/books?page=2">Next</a>',
    "script": '<a href="javascript:go(2)">Next</a>',
    "mail": '<a href="mailto:next@shop.test">Next</a>',
    "malformed": '<a href="https://[shop/?page=2">Next</a>',
    "teaser": '<a href="/about">More</a>',
    "a record called Next": "".join(f'<p><a href="/film/{t}">{t}</a></p>' for t in ["Up", "Next", *"ABCD"]),
    "records' own pagers": "".join(
        f'<p>Thread <a href="/t/{t}">1</a> <a href="/t/{t}?page=2">2</a></p>' for t in "abcd"
    ),
    "another list's page": '<a href="/reviews?page=2">What readers say</a>',
    "a page of a book": '<a href="/scan/page/2">Preface</a>',
    "the next product": '<a href="/p2">Blue kettle</a>',
}


@pytest.mark.parametrize("name", NOT_NEXT)
def test_what_is_no_next_page(name):
    assert next_of(NOT_NEXT[name]) == ""


def test_the_address_starts_from_the_base_and_may_gain_www():
    assert next_of('<a href="page-2.html">Next</a>', head='<base href="/all/">') == "/all/page-2.html"
    assert next_of('<a href="//www.shop.test/b?page=2">Next</a>') == "https://www.shop.test/b?page=2"


CONSTANTS = [
    "per_page=20",
    "per-page=20",
    "items_per_page=20",
    "pageSize=20",
    "from=2020",
    "start=2020",
    "p=77",
]


@pytest.mark.parametrize("constant", CONSTANTS)
@pytest.mark.parametrize("query", ["{constant}&page={n}", "page={n}&{constant}", "{constant}&offset={n}0"])
def test_what_both_addresses_have_is_no_paging(constant, query):
    def address(n):
        return "/books?" + query.format(constant=constant, n=n)

    assert next_of(f'<a href="{address(2)}">›</a>', at=f"/books?{constant}") == address(2)
    found = [next_of(numbers(address, n), at=address(n)) for n in range(1, 5)]
    assert found == [address(2), address(3), address(4), ""]
    assert next_of(f'<a href="/books?{constant}">Next</a>', at=address(4)) == ""


@pytest.mark.parametrize(
    ("at", "address"),
    [
        ("/list45.html", "/list45.html?page=2"),
        ("/list45/page/2", "/list45/page/3"),
        ("/books", "/books?page=2&per_page=1"),
        ("/books?page=2", "/books?page=3&start=0"),
        ("/books?from=900", "/books?from=880"),
        ("/books?per_page=20", "/books?per_page=40"),
    ],
)
def test_next_is_believed_beside_other_numbers(at, address):
    assert next_of(f'<a href="{address}">Next</a>', at=at) == address


@pytest.mark.parametrize(
    ("pager", "expected"),
    [
        ('<a href="?start=0">Next</a>', ""),
        ('<a class="next" href="?start=20">Newer</a>', ""),
        ('<a href="?start=60">Next</a> <a href="?start=20">Older</a>', "/books?start=60"),
    ],
)
def test_a_falling_offset_is_the_last_choice(pager, expected):
    assert next_of(pager, at="/books?start=40") == expected


@pytest.mark.parametrize("key", ["per_page", "resultsPerPage", "pageSize", "page[size]", "par_page", "limit"])
def test_a_page_size_is_no_next_page(key):
    assert next_of(f'<p>Show <a href="?{key}=2">2</a> <a href="?{key}=50">50</a></p>') == ""
    assert next_of(numbers(lambda n: f"?{key}={n}", wrapper='<div class="pager">{}</div>')) == ""
