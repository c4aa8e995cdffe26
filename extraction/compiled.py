"""The one place that says how kernels are compiled."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use and cache on disk. No threads, for they don't survive a worker's fork."""
    options = {"cache": True, "nogil": True, "error_model": "numpy"}
    return cast(Callable[P, R], numba.njit(**options, fastmath={"reassoc", "contract", "arcp"})(function))
