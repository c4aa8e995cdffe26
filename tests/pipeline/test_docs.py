import csv
import re
from pathlib import Path

import pytest

from extraction import Examples, Snapshot, extract

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLES = [
    pytest.param(code, id=f"{page.name} {number}")
    for page in (DOCS / "python.md", DOCS / "rules.md")
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL), 1)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_of_the_docs_runs_and_its_assertions_hold(code):
    assert "assert" in code
    exec(code, {})


def test_the_worked_example_gives_its_table():
    manual = (Path(__file__).parents[2] / "docs" / "how-it-works.md").read_text(encoding="utf-8")
    page, *tables = re.findall(r"```(?:html|csv)\n(.*?)```", manual, re.DOTALL)
    (columns, *examples), (_, *expected) = (
        [tuple(row) for row in csv.reader(t.splitlines())] for t in tables
    )
    table = extract(Examples(columns, tuple(examples)), [Snapshot("shop", page.encode())])
    assert [tuple(cell.value for cell in row.cells.values()) for row in table.rows] == expected
    assert [record.reason for record in table.sources[0].rejected] == ["It is an advert or a notice."]


def test_every_link_of_the_manual_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
        return {"", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}

    broken = [
        (page.name, name, anchor)
        for page in (DOCS.parent / "README.md", *DOCS.glob("*.md"))
        for name, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8"))
        if not (target := page.parent / (name or page.name)).exists()
        or (anchor and anchor not in anchors(target))
    ]

    assert broken == []
