from dataclasses import replace

from extraction.options import Options
from extraction.training import rounds
from tests.support.problems import small_problem


def test_agreement_that_empties_the_records_is_noticed_and_dropped(monkeypatch):
    first = rounds.first_round(replace(small_problem(), options=Options(strength=1e4)))
    monkeypatch.setattr(rounds, "_NO_FIELD_REWARD", 1e6)
    assert rounds.next_round(first.start, first.taught, agree=True).fields.filled.all()

    monkeypatch.setattr(rounds, "_COLLAPSED", 0)
    assert rounds.next_round(first.start, first.taught, agree=True).fields.filled.mean() < 0.6
