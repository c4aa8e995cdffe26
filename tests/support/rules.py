from extraction.loading.reading import read_page
from extraction.pages.model import Part
from extraction.records.entries import lay_out
from extraction.rules.view import View
from tests.support.pages import snapshots


def view_of(text, label_count):
    page = read_page(snapshots([f"<li>{text}"])[0])
    return View(lay_out(page, (Part(0, len(page.tokens)),)), label_count)
