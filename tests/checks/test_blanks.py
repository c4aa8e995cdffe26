"""The confidence of an empty cell."""

import pytest

from extraction.corrections import Confirm, Override, Reread
from tests.support.pages import BOOKS, COLUMNS, bullets
from tests.support.readings import read_as

READ = [*BOOKS[:5], (*BOOKS[5][:2], "")]
SOURCE = (bullets(BOOKS[:6]), READ)


def last_row(make):
    ref = read_as([SOURCE]).sources[0].records[-1].ref
    return read_as([SOURCE], blanks=0.6, corrections=[make(ref)]).rows[-1]


def test_a_row_has_blanks_only_where_no_record_has_a_value():
    assert [row.blanks for row in read_as([SOURCE], blanks=0.6).rows] == [{}] * 5 + [{"year": 0.6}]
    fuller = (bullets(BOOKS[:6], "{} / {} / {}"), BOOKS[:6])
    assert [row.blanks for row in read_as([SOURCE, fuller], blanks=0.6).rows] == [{}] * 6


@pytest.mark.parametrize(
    ("make", "blanks"),
    [
        (lambda ref: Confirm(ref, tuple(zip(COLUMNS, READ[-1], strict=True))), {"year": 1}),
        (lambda ref: Reread(ref, "year", ""), {"year": 1}),
        (lambda ref: Reread(ref, "year", "1952"), {}),
        (lambda ref: Reread(ref, "author", ""), {"author": 1, "year": 0.6}),
        (lambda ref: Override(ref, "author", ""), {"author": 1, "year": 0.6}),
        (lambda ref: Override(ref, "year", "1953"), {}),
    ],
)
def test_a_blank_that_the_user_confirmed_or_made_is_sure(make, blanks):
    assert last_row(make).blanks == blanks
