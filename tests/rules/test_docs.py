import re
from pathlib import Path

import pytest

from extraction.rules import parse_rules
from extraction.rules.view import runs_of
from tests.support.rules import view_of

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "rules.md").read_text("utf-8")
COLUMNS = ("author", "title", "year", "editor", "pages", "date")
ROWS = re.findall(r"^\| `(.+?)` \| (.+) \| (.+) \|$", REFERENCE, re.MULTILINE)


def violations(rule, reading):
    """A reading is written as in the reference: [Emma]{title} by [Jane Austen]{author}."""
    pieces = re.findall(r"\[(.*?)\]\{(\w+)\}|([^[]+)", reading)
    view = view_of("".join(value + outside for value, _, outside in pieces), len(COLUMNS) + 1)
    labels = [
        COLUMNS.index(column) + 1 if column else 0
        for value, column, outside in pieces
        for _ in re.findall(r"\w+", value + outside)
    ]
    return rule.statement.violations(view, labels, runs_of(labels))


def test_the_reference_has_its_tables():
    assert len(ROWS) > 20


@pytest.mark.parametrize(("text", "keeps", "breaks"), ROWS, ids=[row[0] for row in ROWS])
def test_each_rule_of_the_reference_means_what_it_says(text, keeps, breaks):
    (rule,) = parse_rules(text.replace(r"\|", "|"), COLUMNS)
    assert violations(rule, keeps.strip("`")) == 0
    assert violations(rule, breaks.strip("`")) > 0


@pytest.mark.parametrize("block", re.findall(r"```rules\n(.*?)```", REFERENCE, re.DOTALL))
def test_each_block_of_rules_parses(block):
    assert len(parse_rules(block, COLUMNS)) == len(re.findall(r"^[^#\n]", block, re.MULTILINE))
