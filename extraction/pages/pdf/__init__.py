"""A PDF as a page of tables, paragraphs and headings. See docs/pdf.md."""

from extraction.pages.pdf.process import picture_of, read_pdf

__all__ = ["picture_of", "read_pdf"]
