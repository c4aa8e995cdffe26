"""A few example rows and some list pages in, one merged table out. See docs/python.md."""

from typing import TYPE_CHECKING

from extraction.errors import InputError
from extraction.types import Examples, Extraction, Snapshot

if TYPE_CHECKING:
    from extraction.formats import typed_rows
    from extraction.pipeline import apply, extract

__all__ = ["Examples", "Extraction", "InputError", "Snapshot", "apply", "extract", "typed_rows"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a web process or `--help` doesn't pay for NumPy and numba.
    if name in ("apply", "extract"):
        from extraction import pipeline

        return getattr(pipeline, name)
    if name == "typed_rows":
        from extraction.formats import typed_rows

        return typed_rows
    raise AttributeError(f"module 'extraction' has no attribute {name!r}")
