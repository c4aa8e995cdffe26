"""What a page keeps of each element."""

import pytest

from extraction.loading.joining import join_pages
from extraction.pages import dump_page, load_page
from tests.support.pages import page_of


def stretches(page, *tags):
    return [page.text[each.start : each.end] for each in page.elements if each.tag in tags]


def only(page, tag):
    (element,) = (each for each in page.elements if each.tag == tag)
    return element


def test_a_stretch_has_its_punctuation_and_no_space_at_its_ends():
    page = page_of("<table><tr><td> @ <td>-<td><td>\n(4.7%) <b> C++ </b></table>")
    assert stretches(page, "td", "b") == ["@", "-", "", "(4.7%) C++", "C++"]


def test_an_element_without_text_stands_inside_its_parent():
    page = page_of("<p>Emma</p><p><i><img></i> Kim <input> </p><p>Ulysses</p>")
    assert [only(page, tag).start for tag in ("i", "img", "input")] == [5, 5, 8]
    assert stretches(page, "i", "img", "input") == ["", "", ""]


def test_every_class_name_is_kept():
    element = only(page_of('<p class=" card1234\n stars-4 ">Emma</p>'), "p")
    assert (element.style, element.classes) == ("card", "card1234 stars-4")


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<s><b>9</b></s>", True),
        ("<del><b>9</b></del>", True),
        ("<strike><b>9</b></strike>", True),
        ('<i style="TEXT-DECORATION: red line-through"><b>9</b></i>', True),
        ('<b style="text-decoration-line:line-through">9</b>', True),
        ('<b style="--text-decoration: line-through">9</b>', False),
        ("<s>12</s><b>9</b>", False),
    ],
)
def test_struck_text_is_marked(html, expected):
    assert only(page_of(html), "b").is_struck == expected


@pytest.mark.parametrize(
    ("tag", "html", "expected"),
    [
        ("img", '<img alt=" Four\n stars" title="" id=x data-sku=7>', {"alt": "Four stars", "data-sku": "7"}),
        ("time", '<time datetime="2031-01-04"></time>', {"datetime": "2031-01-04"}),
        ("meta", "<meta itemprop=price content=9.50>", {"itemprop": "price", "content": "9.50"}),
        ("input", "<input value=3>", {"value": "3"}),
        ("input", "<input type=Password value=3>", {}),
        ("input", "<input type=hidden value=3>", {}),
        ("meter", "<meter value=0.4></meter>", {"value": "0.4"}),
        ("select", "<select><option>S<option selected>M<option>L</select>", {"selected": "M"}),
        ("select", "<select><option>S<option>M</select>", {"selected": "S"}),
        ("textarea", "<textarea>Signed  copy</textarea>", {"value": "Signed copy"}),
        ("svg", "<svg><title>In stock</title></svg>", {"title": "In stock"}),
        ("i", f"<i title={'x' * 3000}></i>", {"title": "x" * 2000}),
    ],
)
def test_values_outside_the_text_are_kept(tag, html, expected):
    page = page_of(f"<p>Emma {html}</p>")
    assert (page.text, dict(only(page, tag).attributes)) == ("Emma", expected)
    assert load_page(dump_page(page)).elements == page.elements


def test_stretches_move_with_their_page_when_pages_are_joined():
    joined = join_pages("list", [page_of("<p>Emma!</p>"), page_of("<p>(Kim)</p>")])
    assert stretches(joined, "", "p") == ["Emma!\n(Kim)", "Emma!", "(Kim)"]
