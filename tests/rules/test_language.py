import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.rules import RuleError, parse_rules, quote
from extraction.rules.patterns import Pattern, SlowPatternError
from extraction.rules.value_tests import VALUE_TESTS
from tests.rules.test_decoding import COMMON, OTHERS

COLUMNS = ("title", "author", "first year")


@pytest.mark.parametrize(
    ("line", "column", "hint"),
    [
        ("auther always appears", 1, "Did you mean “author”?"),
        ("first year is a year", 1, "Put the name “first year” in quotes."),
        ("title requires First  Year", 16, "Put the name “first year” in quotes."),
        ("title allways appears", 7, "“always appears”"),
        ("title comes before", 19, "ends too soon"),
        ("title comes before author, titel", 28, "Did you mean “title”?"),
        ('title is one of "Emma', 17, "never closed"),
        ("title matches /(/", 15, "not valid"),
        ("title matches /(a{999}){999}/", 15, "too large"),
        ("title matches /(?R)/", 15, "only"),
        ("title has 5 to 2 words", 11, "smaller number"),
        ("soft 0: title appears", 6, "penalty"),
        ("title appears author", 15, "end of the line"),
        ("(" * 50 + "title appears", 21, "nest"),
        ("__import__('os')", 1, "makes no sense"),
    ],
)
def test_a_mistake_gets_its_line_column_and_a_hint(line, column, hint):
    with pytest.raises(RuleError) as raised:
        parse_rules(f"# mine\n\n{line}", COLUMNS)
    assert (raised.value.line, raised.value.column) == (3, column)
    assert hint in raised.value.hint


@pytest.mark.parametrize("typed", ["Prise", "PRISE", '"prise"'])
def test_a_near_name_is_offered_whatever_its_letter_case(typed):
    with pytest.raises(RuleError, match=r"Did you mean “(Price|PRICE)”"):
        parse_rules(f"{typed} is a price", ["Product", "PRICE" if typed.islower() else "Price"])


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("title is a year", 'hard: "Title"  IS a year # again', True),
        ("title appears", "title always appears", True),
        ("title comes before author", "author comes after title", True),
        ('soft 2 on "A.org": title is a year', 'soft 2.0 on "a.org": title is a year', True),
        ("title is a year", "author is a year", False),
        ("title is a year", "soft: title is a year", False),
        ('on "a": title appears', 'on exactly "a": title appears', False),
        (r"title matches /\d/", r"title matches /\D/", False),
    ],
)
def test_a_rule_is_known_again_in_another_spelling(one, other, is_same):
    first, second = parse_rules(f"{one}\n{other}", COLUMNS)
    assert first.repeats(second) == second.repeats(first) == is_same


def test_a_source_is_named_by_a_part_of_its_name_or_exactly():
    names = ["page 1", "page  1", "page 10", "Page 1", "my page 1"]
    part, exact = parse_rules('on "page 1": title appears\non exactly "page 1": title appears', COLUMNS)
    assert list(filter(part.holds_on, names)) == ["page 1", "page 10", "Page 1", "my page 1"]
    assert list(filter(exact.holds_on, names)) == ["page 1", "page  1"]


def test_strength_source_case_and_comments_are_read():
    text = "Title ALWAYS appears  # of course\r\nsoft: “first year” is a year\n"
    text += 'soft 2.5 on "a.org": author appears'
    assert [(r.text, r.penalty, r.source) for r in parse_rules(text, COLUMNS)] == [
        ("Title ALWAYS appears", float("inf"), ""),
        ("soft: “first year” is a year", None, ""),
        ('soft 2.5 on "a.org": author appears', 2.5, "a.org"),
    ]


@pytest.mark.parametrize("name", ["or", "words", 'the "best" #1', "a/b: (c)", "年份", "5"])
def test_any_column_can_be_named_in_quotes(name):
    (rule,) = parse_rules(f"{quote(name)} requires title", ["title", name])
    assert rule.statement.given == {2}


WORDS = sorted(
    {word for form in COMMON + OTHERS for word in form.split()} | {"soft", "on", ":", '"', "/", "²", "1.5"}
)


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(
    st.one_of(
        st.text(),
        st.lists(st.sampled_from(WORDS + COMMON), max_size=8).map(" ".join),
        st.text().map("a matches /{}/".format),
    )
)
def test_no_text_crashes_the_parser(text):
    with contextlib.suppress(RuleError):
        assert all(rule.text for rule in parse_rules(text, "ab"))


def test_a_pattern_that_would_run_for_ever_is_stopped():
    with pytest.raises(SlowPatternError):
        Pattern(r"(a|aa)+(a|aa)+\1\2b").matches("a" * 200 + "cb")


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        ("a year", ["1815", "2026"], ["815", "3000", "1815 AD"]),
        ("a number", ["007", "1,234.5", "4,50"], ["12a", "1-2"]),
        ("a price", ["4.50", "USD 12", "12,00 EUR"], ["free"]),
        ("a date", ["2024-02-01", "March 4, 1829", "4. März 1829", "May 1994"], ["1994", "Jane Austen"]),
    ],
)
def test_the_types_accept_what_people_write(kind, good, bad):
    assert list(filter(VALUE_TESTS[kind], good + bad)) == good
