"""Users' regular expressions, which must not be able to hang or exhaust a worker."""

import re
from math import prod
from time import perf_counter

import regex

from extraction.errors import InputError

_MAX_LENGTH = 300
_MAX_REPEATS = 10_000
_SECONDS_PER_MATCH = 0.1
_SECONDS_IN_ALL = 10.0


class SlowPatternError(InputError):
    def __init__(self, pattern: str) -> None:
        super().__init__(f"The pattern /{pattern}/ takes too long to match. Make it simpler.")


class Pattern:
    """Matches a whole text, in any letter case. Raises ValueError, with the cause, for an unusable one."""

    def __init__(self, source: str) -> None:
        self.source, self._seconds = source, 0.0
        if len(source) > _MAX_LENGTH:
            raise ValueError(f"A pattern may have at most {_MAX_LENGTH} characters.")
        # Compiling unrolls counted repeats, and recursion has no bound on memory. Neither obeys a time-out.
        counts = (int("0" + re.sub(r"\D", "", least)) for least in re.findall(r"\{([^,}]*)", source))
        if prod(max(count, 1) for count in counts) > _MAX_REPEATS:
            raise ValueError("The pattern's repeat counts are too large.")
        if re.search(r"\(\?(?![:=!]|<[=!]|-?i:)", source):
            raise ValueError(
                "Of the groups that start with “(?”, only (?:, (?-i: and look-arounds are allowed."
            )
        try:
            self._compiled = regex.compile(source, regex.IGNORECASE)
        except (regex.error, RecursionError, OverflowError) as error:
            raise ValueError(f"The pattern is not valid: {error}.") from error

    def matches(self, text: str) -> bool:
        start = perf_counter()
        try:
            is_match = self._compiled.fullmatch(text, timeout=_SECONDS_PER_MATCH) is not None
        except TimeoutError:
            raise SlowPatternError(self.source) from None
        if (seconds := perf_counter() - start) > 0.001:
            self._seconds += seconds
            if self._seconds > _SECONDS_IN_ALL:
                raise SlowPatternError(self.source)
        return is_match
