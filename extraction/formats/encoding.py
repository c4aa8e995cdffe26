"""The text of a file that a user saved."""

from bs4.dammit import UnicodeDammit


def decode_text(body: bytes) -> str:
    """By its byte-order mark, or else as UTF-8, or else as Windows-1252."""
    if not body:  # UnicodeDammit takes the empty result for a failure, and logs a warning
        return ""
    return UnicodeDammit(body, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
