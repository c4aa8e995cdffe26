from dataclasses import replace

import numpy as np
import pytest

from extraction.labels.fields import Fields
from extraction.rerank.decode import _complete_words
from extraction.types import Examples
from tests.support.pages import BOOKS, COLUMNS, bullets
from tests.support.problems import small_problem


@pytest.mark.parametrize(("example", "read"), [("3rd", "2e"), ("3", "2")])
def test_a_value_ends_inside_a_word_only_if_the_examples_do_not_join_digits_and_letters(example, read):
    problem = small_problem(bullets([*BOOKS[:5], ("Emma", "Jane Austen", "2e")]))
    problem = replace(problem, examples=Examples(COLUMNS, (("Emma", "Jane Austen", example),)))
    fields = Fields(np.zeros((6, 3, 2), int), np.ones((6, 3)))
    fields.spans[-1, 2] = 4, 5

    _complete_words(problem, fields, np.zeros((6, 3), bool))

    assert problem.entries[-1].quote(*fields.spans[-1, 2]) == read
