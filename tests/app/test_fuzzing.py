from collections import Counter

import pytest

from benchmarks.fuzzing import PARSERS, faults_of


@pytest.mark.parametrize("parser", PARSERS)
def test_damaged_input_is_read_or_refused_by_name(transactional_db, parser):
    outcomes = Counter()

    assert list(faults_of(parser, range(1400, 1550), outcomes)) == []
    assert outcomes["read"]
    assert outcomes["refused"] or parser == "types"
