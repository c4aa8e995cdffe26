"""Repairs to broken markup, and the limits on it."""

import pytest

from extraction.errors import SourceError
from extraction.pages import tree
from tests.support.pages import page_of


def top_level(html):
    page = page_of(f"<main>{html}</main>")
    inside = (each for each in page.elements if page.elements[each.parent].tag == "main")
    return [page.text[each.start : each.end].split() for each in inside]


@pytest.mark.parametrize("count", [3, 40])
@pytest.mark.parametrize(
    "card",
    [
        "<div class=card><h3>Book</h3><p>{}</p>",
        "<div class=card><div class=body><h3>Book</h3>{}",
        "<div class=card><h3>Book</h3><div>{}</div>",
        "<div><div>Book</div><div>{}</div>",
        "<article><b>Book</b> {}",
    ],
)
def test_records_left_open_stand_side_by_side(card, count):
    assert top_level("".join(map(card.format, range(count)))) == [["Book", str(n)] for n in range(count)]


def test_one_record_left_open_does_not_hold_the_rest():
    cards = [f"<div class=card><h3>Book</h3><p>{n}</p>{'</div>' * (n != 1)}" for n in range(4)]
    assert top_level("".join(cards)) == [["Book", str(n)] for n in range(4)]


def test_an_anchor_that_closes_itself_holds_nothing():
    assert top_level('<a name="top" /><p>Emma<p>Kim') == [[], ["Emma"], ["Kim"]]


def test_a_browsers_copy_of_records_left_open_is_repaired_too():
    assert top_level("<div class=card><h3>Book</h3>" * 12 + "</div>" * 12) == [["Book"]] * 12


@pytest.mark.parametrize(
    "html", ["<div class=reply><b>Ann</b><p>Yes</p>" * 4 + "</div>" * 4, "<div class=box>" * 20 + "Emma"]
)
def test_replies_and_wrappers_stay_nested(html):
    assert len(top_level(html)) == 1


@pytest.mark.parametrize(
    "html",
    [
        "<tr><td>Emma</td><td>Kim</td></tr>",
        '<?xml version="1.0"?><html><head><script src="a.js"/></head><body>Emma<br/>Kim</body></html>',
        "<div><template shadowrootmode=open><p>Emma<p>Kim</template></div>",
        "<p>Emma<math><template shadowrootmode=open></template></math><p>Kim",
    ],
)
def test_bare_rows_xhtml_and_shadow_roots_are_read(html):
    assert page_of(html).text == "Emma\nKim"


def test_an_invisible_cell_keeps_its_place_and_nothing_else():
    page = page_of('<table><tr><td style="visibility:hidden"><a href=/x title=Sold>Sold</a><td>Emma</table>')
    assert [page.text[e.start : e.end] for e in page.elements if e.tag == "td"] == ["", "Emma"]
    assert not page.links
    assert not any(element.attributes for element in page.elements)


COSTLY = {
    "blocks": ("<div>" * 100_000, "10,000 deep"),
    "end tags that end nothing": ("<div><table></div>" * 20_000, "10,000 deep"),
    "formatting that is repeated": ("".join(f"<p><font id={n}>x" for n in range(5_000)), "300,000 elements"),
    "a long tag that is repeated": (f"<p><b title={'x' * 100_000}>" + "<p>x" * 5_000, "in time"),
    "many tags deep down": ("<div>" * 9_000 + "<hr>" * 100_000, "in time"),
    "attributes": (f"<p {' '.join(f'a{n}' for n in range(100_000))}>", "in time"),
}


@pytest.mark.parametrize("name", COSTLY)
def test_costly_markup_is_refused_before_it_is_parsed(monkeypatch, name):
    html, cause = COSTLY[name]
    monkeypatch.delattr(tree, "LexborHTMLParser")
    with pytest.raises(SourceError, match=cause):
        page_of(html)


@pytest.mark.parametrize(
    ("opening", "entry"),
    [
        ("<ul>", "<li><div><b>x"),
        ("<table>", "<tr><th><font size=1>x<td><span>"),
        ("<dl>", "<dt>x<dd><a href=/>"),
        ("<svg>", "<path/>"),
        ("", "<p>x<br><!-- <div> --><script>'<div>'</script>"),
    ],
)
def test_end_tags_that_html_implies_add_no_depth(opening, entry):
    assert page_of(f"{opening}{entry * 11_000}<p>End").text.count("End") == 1
