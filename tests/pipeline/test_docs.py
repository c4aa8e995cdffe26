import re
from pathlib import Path

import pytest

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
