"""Products on sale, where no example is."""

import io

import pytest

from extraction import apply, extract
from extraction.types import Examples, Snapshot
from tests.support.sales import STOCK, STYLES, as_cards, reduced
from tests.support.shop import COLUMNS

ON_SALE = (4, 7, 9)


def pages(html):
    return [Snapshot("shop", html.encode(), "text/html; charset=utf-8")]


def read(html, columns=COLUMNS, examples=STOCK[:3], **options):
    return rows_of(
        extract(Examples(tuple(columns), tuple(map(tuple, examples))), pages(html), **options), columns
    )


def rows_of(table, columns=COLUMNS):
    return [[row.cells[name].value if name in row.cells else "" for name in columns] for row in table.rows]


@pytest.mark.parametrize("style", STYLES)
def test_the_new_price_is_read_by_a_run_and_by_a_model_from_before_the_sale(style):
    read(as_cards(style), model_file=(model := io.BytesIO()))
    assert read(as_cards(style, ON_SALE)) == reduced(ON_SALE)
    assert rows_of(apply(model.getvalue(), pages(as_cards(style, ON_SALE)))) == reduced(ON_SALE)


def test_a_badge_beside_a_cards_body_does_not_make_it_an_advert():
    cards = ""
    for n, (name, maker, price) in enumerate(reduced(ON_SALE)):
        head = (
            '<div class="card sale"><span class="badge">Sale!</span> '
            if n in ON_SALE
            else '<div class="card">'
        )
        shown = f"<del>{STOCK[n][2]}</del> <ins>{price}</ins>" if n in ON_SALE else price
        body = f'<h4><a href="/p/{n}">{name}</a></h4><small>{maker}</small><span class="price">{shown}</span>'
        cards += f'<div class="col">{head}<div class="body">{body}</div></div></div>'
    assert read(f"<h1>Shop</h1><div>{cards}</div>") == reduced(ON_SALE)


def test_a_new_price_does_not_fill_another_column_of_money():
    stock = [[*row, "" if n in ON_SALE else f"${n + 2}.50"] for n, row in enumerate(reduced(ON_SALE))]
    cards = "".join(
        f'<li><h2>{name}</h2><p class="by">{maker}</p><p class="price">'
        + (f'{price}</p><p class="post">{postage}</p>' if postage else f"<s>{was[2]}</s> <b>{price}</b></p>")
        for (name, maker, price, postage), was in zip(stock, STOCK, strict=True)
    )
    assert read(f"<ul>{cards}</ul>", [*COLUMNS, "Postage"], stock[:3]) == stock
