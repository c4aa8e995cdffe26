"""Each step's last result, so that a run that is made again with one more correction repeats little."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Memo:
    """Inputs are compared by equality, which is quick where a step before has given the same objects.

    A step's results are shared between runs, so nothing may change them.
    """

    def __init__(self, *, is_on: bool = True) -> None:
        self._is_on = is_on
        self._last: dict[Hashable, tuple[Any, ...]] = {}

    def result(self, step: Hashable, inputs: tuple[object, ...], compute: Callable[[], Result]) -> Result:
        """`inputs` is all that `compute` depends on."""
        last = self._last.pop(step, None)
        result: Result = last[1] if last and last[0] == inputs else compute()
        if self._is_on:
            self._last[step] = inputs, result
        return result

    def results(
        self, step: Hashable, inputs: object, compute: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result]:
        """For each item. `inputs` is all else that `compute` depends on."""
        last = self._last.pop(step, None)
        if last and last[0] == inputs and len(last[1]) == len(items):
            pairs = zip(items, *last[1:], strict=True)
            results = [known if now is was or now == was else compute(now) for now, was, known in pairs]
        else:
            results = list(map(compute, items))
        if self._is_on:
            self._last[step] = inputs, items, results
        return results


NO_MEMO = Memo(is_on=False)
"""For a run that is made once."""
