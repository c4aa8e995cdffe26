"""The one place that says how kernels are compiled. numba is slow to load, so it waits for the first call."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, update_wrapper
from importlib import import_module
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")

EXTENSIONS: list[str] = []
"""The modules that teach numba further instructions, by name."""


class _Kernel:
    def __init__(self, function: Callable[..., Any], options: dict[str, object]) -> None:
        self._function, self._options = function, options
        update_wrapper(self, function)

    @cached_property
    def dispatcher(self) -> Any:
        import numba

        for name in EXTENSIONS:
            import_module(name)
        compiled = numba.njit(nogil=True, **self._options)(self._function)
        # Raised where neither the package's folder nor the user's cache can be written.
        with suppress(RuntimeError):
            compiled.enable_caching()
        return compiled

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another."""
        return self.dispatcher._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self.dispatcher(*arguments)


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    return exact_kernel(function, error_model="numpy", fastmath={"reassoc", "contract", "arcp"})


def exact_kernel(function: Callable[P, R], **options: object) -> Callable[P, R]:
    """Compile on first use and cache on disk. No threads, for they don't survive a worker's fork."""
    return cast(Callable[P, R], _Kernel(function, options))
