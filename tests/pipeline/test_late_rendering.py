"""A list that scripts build beside a small one that is served."""

import pytest

from extraction import Examples, extract
from tests.support.item_sites import values_of
from tests.support.processes import find_program
from tests.support.scripted import BESIDE_A_SERVED_LIST
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, as_catalogue
from tests.support.site import LOOPBACK, Site


@pytest.fixture
def read():
    def read(body, **options):
        examples = Examples(tuple(COLUMNS), tuple(map(tuple, EXAMPLES)))
        site.page("/", body)
        return extract(examples, [site.url()], allowed_networks=LOOPBACK, host_interval=0, **options), site

    with Site() as site:
        yield read


def test_it_is_rendered_once_the_examples_are_not_found(read):
    find_program("chromium", "chromium-browser", "google-chrome")
    assert values_of(read(BESIDE_A_SERVED_LIST)[0]) == list(map(tuple, PRODUCTS))


def test_a_page_that_shows_the_examples_is_fetched_once(read):
    table, site = read(as_catalogue(PRODUCTS) + "<script src=/app.js></script>")
    assert (len(table.rows), site.paths) == (len(PRODUCTS), ["/robots.txt", "/"])


@pytest.mark.parametrize(
    ("render", "cause"), [("auto", "The browser for rendering"), ("never", "Rendering is off")]
)
def test_where_it_cannot_be_rendered_that_comes_before_the_examples(read, monkeypatch, render, cause):
    monkeypatch.setattr("extraction.fetch.chromium.find_spec", lambda name: None)
    table, _ = read(BESIDE_A_SERVED_LIST, render=render)
    assert table.sources[0].error.startswith(f"Scripts may build its list. {cause}")
