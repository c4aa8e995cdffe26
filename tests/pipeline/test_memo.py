from extraction.memo import NO_MEMO, Memo


def test_a_step_is_repeated_only_for_other_inputs():
    memo, calls = Memo(), iter(range(9))

    assert [memo.result("step", (given,), lambda: next(calls)) for given in "aaba"] == [0, 0, 1, 2]


def test_only_the_items_that_differ_are_worked_out_again():
    memo, seen = Memo(), []

    def shout(text):
        seen.append(text)
        return text.upper()

    memo.results("step", 1, shout, ["a", "b"])

    assert memo.results("step", 1, shout, ["a", "c"]) == ["A", "C"]
    assert seen == ["a", "b", "c"]
    assert memo.results("step", 2, str.lower, ["a", "c"]) == ["a", "c"]


def test_a_run_that_is_made_once_keeps_nothing():
    calls = iter(range(9))

    assert [NO_MEMO.result("step", (), lambda: next(calls)) for _ in range(2)] == [0, 1]
