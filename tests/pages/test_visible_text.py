"""A page's text is what Chromium shows, whether it is read as served or as rendered."""

import pytest

from extraction.fetch.rendering.tab import SCRIPT
from tests.support.browser import chromium
from tests.support.pages import page_of

ROWS = "<ul><li>Emma<li>Kim</ul>"
MARKUP = {
    "closing br": "<p>Emma</br>Kim</br>Walden",
    "hidden embed": f"<embed hidden>{ROWS}",
    "div left open in noscript": f"<noscript><div>Turn scripts on</noscript>{ROWS}",
    "div left open in template": f"<template><div>Row</template>{ROWS}",
    "svg left open": f'<svg><path d="M0 0">{ROWS}',
    "div left open in li": "<ul><li><div>Emma</li><li><div hidden>Sold</li><li><div>Kim</li></ul>",
    "cards left open": "<div class=card><h3>Emma</h3>1815" * 4 + "</div>Next",
    "text astray in a table": "<table><tr><td>Emma</td></tr>Books<tr><td>Kim</table>",
    "crossed tags": "<b hidden>Sold<p>out</b>Emma</p>Kim",
    "past the end": f"<p>Books</p></body></html>{ROWS}",
    "other properties": '<p style="backface-visibility: hidden">Emma<p style="--x-display: none">Kim',
    "last declaration": '<p style="display:none;display:block">Emma<p style="color:red;DISPLAY : None">Sold',
    "important": '<p style="display: none !important; display: block">Sold<p>Emma',
    "comment and string": "<p style=\"/* display:none; */ content: ';display:none;'\">Emma",
    "visible again": '<p style="visibility:hidden">Sold <b>out <i style="visibility:visible">Emma</i></b>',
    "hidden but displayed": '<p hidden style="display:block">Emma<p hidden>Sold',
    "dialogs": "<dialog>Sign in</dialog><dialog open>Emma</dialog>",
    "fallbacks": f"<noframes><p>No frames</noframes><noembed><p>No sound</noembed>{ROWS}",
    "annotations": "<math><semantics><mn>2</mn><annotation>two</annotation></semantics></math>",
}
STYLED = {
    "hidden by a sheet": "<style>.a{display:none}.b{visibility:hidden}</style><p class=a>A<p class=b>B<p>Kim",
    "shown by a sheet": """<style>p,dialog{display:block!important;visibility:visible!important}</style>
        <p hidden>Emma<p style="display:none">Kim<p style="visibility:hidden">Ivy</p><dialog>Ada</dialog>""",
    "visible again by a sheet": "<style>p{visibility:hidden}b{visibility:visible}</style><p>Sold <b>Emma",
    "a class that hides nothing": "<p class=sr-only>Emma",
}


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page(offline=True)


def shown_words(tab, html):
    tab.set_content(f"<!doctype html>{html}")
    return tab.evaluate("document.body.innerText").split()


def rendered(tab):
    return page_of(tab.evaluate(f"{SCRIPT}.read(1e6)")[1])


@pytest.mark.parametrize("name", MARKUP)
def test_the_text_is_chromiums(tab, name):
    assert page_of(MARKUP[name]).text.split() == shown_words(tab, MARKUP[name]) != []


@pytest.mark.parametrize("name", MARKUP | STYLED)
def test_the_text_of_a_rendered_page_is_chromiums(tab, name):
    assert shown_words(tab, (MARKUP | STYLED)[name]) == rendered(tab).text.split() != []


def test_the_computed_style_decides_what_is_struck(tab):
    tab.set_content(
        "<style>i{text-decoration:line-through}s{text-decoration:none}</style><i><b>9</b></i><s>7</s>"
    )
    page = rendered(tab)
    assert {page.text[e.start : e.end] for e in page.elements if e.is_struck} == {"9"}


def test_a_rendered_field_has_the_value_that_a_script_gave_it(tab):
    tab.set_content("<select><option selected>S<option>M</select><input value=1><textarea>a</textarea>")
    tab.evaluate("for (const field of document.body.children) field.value = 'M'")
    found = [pair for element in rendered(tab).elements for pair in element.attributes]
    assert found == [("selected", "M"), ("value", "M"), ("value", "M")]
