"""Keeps text from running as a formula when a spreadsheet opens a CSV file."""

import re

# Spreadsheets set up for East Asian languages take the full-width signs too.
_FORMULA_START = re.compile(r"\s*[-+=@－＋＝＠]|[\t\r]")
_HARMLESS = re.compile(r"[-+]|[-+][$€£¥]?[.,]?\d+(?:[., \u00a0\u202f]\d+)*(?:[eE][-+]?\d+)?(?: ?[%$€£¥])?")
_PINNED_TEXT = re.compile(r'="([^"]*)"')


def escape_formula(value: str) -> str:
    """Put an apostrophe before what would run. A signed number stays a number."""
    return f"'{value}" if _would_run(value) else value


def unescape_formula(value: str) -> str:
    """Undo `escape_formula`, and the `="007"` by which other programs keep leading zeros."""
    if pinned := _PINNED_TEXT.fullmatch(value):
        return pinned[1]
    return value[1:] if value.startswith("'") and _would_run(value[1:]) else value


def _would_run(value: str) -> bool:
    return bool(_FORMULA_START.match(value)) and not _HARMLESS.fullmatch(value)
