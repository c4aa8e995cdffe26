from dataclasses import replace

from extraction.training import rounds
from extraction.training.clique import agreement_for
from tests.support.problems import small_problem


def test_agreement_that_empties_the_records_is_noticed_and_dropped(monkeypatch):
    def ruinous(*arguments):
        return replace(agreement_for(*arguments), strength=1e4, no_field_reward=1e6)

    first = rounds.first_round(small_problem())
    monkeypatch.setattr(rounds, "agreement_for", ruinous)
    assert rounds.next_round(first, first.taught, agree=True).fields.filled.all()

    monkeypatch.setattr(rounds, "_COLLAPSED", 0)
    assert rounds.next_round(first, first.taught, agree=True).fields.filled.mean() < 0.6
