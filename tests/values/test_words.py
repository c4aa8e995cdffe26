import pytest

from extraction.values.words import word_count


@pytest.mark.parametrize(
    ("text", "count"), [("New Zealand", 2), ("拉脱维亚", 2), ("Python 编程", 2), ("荷", 1), ("", 1)]
)
def test_two_characters_of_a_script_without_spaces_count_as_a_word(text, count):
    assert word_count(text) == count
