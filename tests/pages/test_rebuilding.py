import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from extraction.pages import rebuilding
from extraction.pages.parse import parse
from extraction.pages.rebuilding import part_count, part_of, part_with, rebuild
from extraction.types import Snapshot
from tests.support.pages import page_of

TAGS = {"b", "blockquote", "br", "caption", "code", "div", "h3", "h4", "h5", "h6", "i", "li", "pre", "small"}
TAGS |= {"span", "sub", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul"}
ATTRIBUTES = re.compile(r'( (dir="auto"|(rowspan|colspan|data-at)="\d+"|class="[a-z ]+"))*')
PIECES = st.sampled_from(
    [
        *("<ul>", "</ul>", "<li>", "<table>", "<tr>", "<td rowspan=2>", "<th>", "</table>", "<p>", "<br>"),
        *("<pre>", "</pre>", "<h1>", "</h1>", "<dl><dt>", "<dd>", "<nav>", "<s>", "<b>", "</b>", "<hr>"),
        '<a href="javascript:go()" onclick="go()" class="&quot;><i">',
        '<img src="http://elsewhere.test/a.png" onerror="go()">',
        '<div style="background: url(//elsewhere.test/b)" id="tools">',
        *("<script>go()</script>", "<iframe src=//elsewhere.test></iframe>", "<svg onload=go()></svg>"),
        *(
            "<form action=//elsewhere.test><button>",
            "<x-card>",
            "<link rel=stylesheet href=//elsewhere.test>",
        ),
        *("Ash", " and ", "&lt;script&gt;", '"', "&amp;", "🌳", "\n", "\n\n", "   ", "---", "שלום", "12.50"),
    ]
)


def rebuilt(page, part=0):
    return BeautifulSoup(rebuild(page, part_of(page, part)), "html.parser")


def runs_of(markup):
    return [(int(run["data-at"]), run.text) for run in markup.select("[data-at]")]


@given(st.lists(PIECES, max_size=40).map("".join))
def test_any_page_keeps_all_its_text_in_place_and_none_of_its_markup(html):
    page = page_of(html)
    runs = runs_of(rebuilt(page))
    assert all(page.text.startswith(text, at) for at, text in runs)
    assert "".join("".join(text for _, text in runs).split()) == "".join(page.text.split())
    for tag, attributes in re.findall(r"</?(\w*)([^>]*)>", rebuild(page, part_of(page, 0))):
        assert tag in TAGS
        assert ATTRIBUTES.fullmatch(attributes)


def test_headings_tables_lists_and_lines_keep_their_shape():
    markup = rebuilt(
        page_of(
            "<h1>Trees</h1><table><tr><th colspan=2>Kind<tr><td><td>Ash</table>"
            "<ol><li>Birch<li><del>Cedar</del></ol><p>Elm<br>Fir<br><br>Oak</p>"
        )
    )
    assert markup.h3.text == "Trees"
    assert [[cell.text for cell in row.children] for row in markup.select("tr")] == [["Kind"], ["", "Ash"]]
    assert markup.th["colspan"] == "2"
    assert [item.text for item in markup.select("ul > li")] == ["Birch", "Cedar"]
    assert markup.select_one(".struck").text == "Cedar"
    assert [child.name for child in markup.select_one(".p").children] == [
        "span",
        "br",
        "span",
        "br",
        "br",
        "span",
    ]


def test_a_list_with_more_than_items_is_not_announced_as_one():
    assert not rebuilt(page_of("<ul>Trees<li>Ash<li>Birch</ul><li>Cedar")).select("ul, li")


def test_data_shows_its_keys_as_text():
    markup = rebuilt(parse(Snapshot("trees", b'[{"<b>name": "Ash"}]', "application/json")))
    assert (markup.select_one(".key").text, runs_of(markup)) == ("<b>name", [(0, "Ash")])


@pytest.mark.parametrize("form", ["<tr><td>Tree {}<td>tall", "<tr><td><pre>Tree {} tall</pre>"])
def test_a_long_page_is_cut_between_its_rows(form, monkeypatch):
    monkeypatch.setattr(rebuilding, "PART_LENGTH", 200)
    page = page_of(f"<table>{''.join(map(form.format, range(60)))}</table>")
    parts = [rebuilt(page, number) for number in range(part_count(page))]
    rows = [" ".join(text for _, text in runs_of(row)) for part in parts for row in part.select("tr")]
    assert len(parts) == 4
    assert rows == [f"Tree {n} tall" for n in range(60)]
    assert all(part_with(page, at) == number for number, part in enumerate(parts) for at, _ in runs_of(part))
