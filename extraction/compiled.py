"""The one place that says how kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import ParamSpec, TypeVar, cast

import numba

P = ParamSpec("P")
R = TypeVar("R")


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    return exact_kernel(function, error_model="numpy", fastmath={"reassoc", "contract", "arcp"})


def exact_kernel(function: Callable[P, R], **options: object) -> Callable[P, R]:
    """Compile on first use and cache on disk. No threads, for they don't survive a worker's fork."""
    compiled = numba.njit(nogil=True, **options)(function)
    # Raised where neither the package's folder nor the user's cache can be written.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Callable[P, R], compiled)
