"""Rules at work on pages."""

import pytest

from extraction import InputError
from extraction.training import rulebook
from tests.support.pages import BOOKS, bullets, grid, run, values

PAGE = grid([*BOOKS, ("Kim", "Rudyard Kipling", "190")])


@pytest.mark.parametrize("method", ["auto", "base", "factored-hmm", "ibt", "codl"])
def test_a_hard_rule_changes_the_record_that_breaks_it_and_no_other(method):
    table = run(PAGE, rules="year is a year", method=method, examples=BOOKS[:8])
    assert "year" not in table.rows[-1].cells
    assert table.rules[0].violations == ()
    if method == "auto":
        assert values(table.rows) == [*BOOKS, ("Kim", "Rudyard Kipling", "")]


def test_a_soft_rule_gives_way_to_the_model_unless_its_penalty_is_high():
    weak, strong = (run(PAGE, rules=f"soft {penalty}: year is a year").rules[0] for penalty in (0.01, 30))
    assert (weak.changed, weak.violations) == (0, ((0, len(BOOKS)),))
    assert (strong.changed, strong.violations) == (1, ())


def test_a_penalty_is_learned_from_how_often_the_rule_holds():
    kept, broken = run(PAGE, rules="soft: title comes before author\nsoft: year comes before title").rules
    assert 0 < broken.penalty < 0.2 < 2 < kept.penalty < 10


def test_a_rule_can_hold_on_one_source():
    table = run(
        bullets(BOOKS), grid(BOOKS), rules='on "page 2": year never appears\non "nowhere": title appears'
    )
    assert [sum("year" in record.cells for record in source.records) for source in table.sources] == [16, 0]
    assert "no source's name has “nowhere”" in table.notes[0]


def test_a_rule_can_name_its_source_exactly():
    rules = 'on exactly "page 2": year never appears\non exactly "page": author never appears'
    table = run(bullets(BOOKS), grid(BOOKS), rules=rules)
    counts = [[sum(c in r.cells for r in own.records) for own in table.sources] for c in ("year", "author")]
    assert counts == [[16, 0], [16, 16]]
    assert "line 2 did nothing: no source's name is “page”" in table.notes[0]


def test_rules_that_a_record_cannot_meet_are_named_and_the_run_goes_on():
    rules = "title comes before author\nyear always appears\nyear is a year"
    table = run(PAGE, rules=rules)
    assert values(table.rows)[:-1] == BOOKS
    assert [bool(record.flag) for record in table.sources[0].records] == [False] * len(BOOKS) + [True]
    assert "“year always appears” (line 2) and “year is a year” (line 3) together" in table.notes[0]
    assert "comes before" not in table.notes[0]


def test_running_out_of_time_is_reported(monkeypatch):
    monkeypatch.setattr(rulebook, "SECONDS_PER_PASS", -1)
    assert "ran out of time" in run(PAGE, rules="year is a year").sources[0].records[-1].flag


def test_ruling_out_a_rival_reading_raises_the_confidence():
    page = bullets([*BOOKS, ("Hard Times, For These Times", "Charles Dickens", "1854")], "{}, {}, {}")
    rules = 'every word belongs to a field\nwords "hard", "these" belong to title'
    before, after = (run(page, rules=text, method="base").rows[-1].cells["title"] for text in ("", rules))
    assert after.value == "Hard Times, For These Times"
    assert after.confidence > max(before.confidence, 0.9)


def test_suggestions_are_rules_that_the_table_nearly_obeys_and_leave_once_accepted():
    suggested = run(PAGE).suggestions
    assert (suggested[0].text, suggested[0].obeyed) == ('"year" is a year', pytest.approx(16 / 17))
    assert '"title" comes before "author"' in [suggestion.text for suggestion in suggested]
    assert run(PAGE, rules="\n".join(suggestion.text for suggestion in suggested)).suggestions == ()


def test_a_mistake_in_a_rule_is_refused_before_any_work():
    with pytest.raises(InputError, match="line 2, column 1"):
        run(PAGE, rules="year is a year\nyaer appears")
