"""Whole values, with nothing stray."""

import pytest

from tests.support.pages import BOOKS, bullets, rows_of


@pytest.mark.parametrize(
    "book",
    [
        ("A Tour of C++", "Bjarne Stroustrup", "2013"),
        ("Dubliners", "James Joyce et al.", "1914"),
        ("Frankenstein: The Modern Prometheus", "Mary Shelley", "1818"),
        ("Who Goes There?", "John W. Campbell Jr.", "1938"),
        ("Slaughterhouse-Five", "Kurt Vonnegut", "1969"),
        ("1984", "George Orwell", "1949"),
        ("There (and Back) Again", "J. R. R. Tolkien", "1937"),
        ("Мастер и Маргарита", "Михаил Булгаков", "1967"),
        ("雪国", "川端康成", "1948"),
    ],
    ids=lambda book: book[0],
)
def test_an_unusual_value_stays_whole(book):
    assert rows_of(bullets([*BOOKS, book], "<i>{}</i> – {} ({})"))[-1] == book


def test_ornaments_and_footnote_marks_stay_out():
    page = bullets(BOOKS, "⭐ “{}”<sup>[1]</sup> — {}†, {} ✔")
    assert rows_of(page) == BOOKS


def test_a_currency_sign_is_kept_only_if_the_examples_keep_it():
    prices = [(title, f"{3 + n}.50") for n, (title, _, _) in enumerate(BOOKS)]
    signed = [(title, f"£{price}") for title, price in prices]
    page = bullets(signed, "{}: {}")
    assert rows_of(page, examples=prices[:3], columns=("title", "price")) == prices
    assert rows_of(page, examples=signed[:3], columns=("title", "price")) == signed


def test_a_cell_left_out_of_an_example_is_still_read():
    assert rows_of(bullets(BOOKS), examples=[("Middlemarch", "", "1871"), *BOOKS[1:3]]) == BOOKS
