"""How the copies that a render takes of a page become one. No browser is needed."""

import re

import pytest

from extraction.fetch.rendering.collection import Collection
from extraction.fetch.rendering.copies import Copy
from tests.support.shop import PRODUCTS

LAYOUTS = {
    "list": ("<ul>{}</ul>", "<li><b>{}</b> by <i>{}</i> {}</li>"),
    "table": ("<table><tr><th>Name<th>Maker<th>Price</tr>{}</table>", "<tr><td>{}<td>{}<td>{}</tr>"),
    "terms": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd><dd>{}</dd>"),
    "cards": ("<main>{}</main>", "<div class=card><h3>{}</h3><p>{}</p><p>{}</p></div>"),
}


def copy_of(products, layout="table"):
    frame, record = LAYOUTS[layout]
    records = "".join(record.format(*product) for product in products)
    return Copy(f"<head></head><h1>Catalogue</h1>{frame.format(records)}<p>Prices include tax</p>")


def collected(first, *later, limit=10**6):
    collection = Collection(first)
    for copy in later:
        collection.add(copy, collection.difference(copy))
    return collection.document(limit)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    "windows",
    [[(0, 4), (0, 8), (0, 12)], [(0, 4), (4, 8), (8, 12)], [(0, 6), (3, 9), (6, 12)], [(0, 11), (11, 12)]],
    ids=["added", "replaced", "overlapping", "one left"],
)
def test_each_record_is_kept_once_and_in_order(layout, windows):
    merged = collected(*(copy_of(PRODUCTS[start:end], layout) for start, end in windows))
    assert Copy(merged.html).values == copy_of(PRODUCTS, layout).values
    assert merged.is_whole


def test_a_page_that_was_seen_before_brings_nothing():
    collection, second = Collection(copy_of(PRODUCTS[:4])), copy_of(PRODUCTS[4:8])
    collection.add(second, collection.difference(second))
    assert not collection.difference(copy_of(PRODUCTS[:4]), was_pressed=True).gains


def test_a_notice_in_place_of_the_rows_is_no_record():
    notice = Copy(re.sub("<tr><td>.*</tr>", "<tr><td colspan=3>No rows</tr>", copy_of(PRODUCTS).html))
    assert not Collection(copy_of(PRODUCTS)).difference(notice, was_pressed=True).gains


def test_new_prices_are_new_records_only_after_a_press():
    collection = Collection(copy_of(PRODUCTS))
    repriced = copy_of([(name, maker, f"1{price}") for name, maker, price in PRODUCTS])
    assert not collection.difference(repriced).gains
    assert collection.difference(repriced, was_pressed=True).gains


def test_records_past_the_limit_of_size_are_told_to_be_missing():
    copies = [copy_of(PRODUCTS[start : start + 4]) for start in (0, 4, 8)]
    merged = collected(*copies, limit=700)
    assert (Copy(merged.html).values, merged.is_whole) == (copy_of(PRODUCTS[:8]).values, False)
