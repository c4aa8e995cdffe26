"""Which pages are frames that scripts fill."""

import pytest

from extraction.errors import EmptyShellError, SourceError
from extraction.loading.reading import read_page
from extraction.pages.parse import parse
from extraction.types import Snapshot

SCRIPT = '<script src="/app.js"></script>'
MENU = "<nav><ul>{}</ul></nav>".format("".join(f'<li><a href="/{n}">Shelf {n}</a></li>' for n in range(8)))
BOOKS = "<ul>{}</ul>".format("".join(f"<li>Book {n} by someone</li>" for n in range(6)))
NOSCRIPT = "<noscript>Please enable JavaScript.</noscript>"

SHELLS = {
    "nothing": "",
    "mount": '<h1>Books</h1><div id="root"></div>',
    "custom element": "<h1>Books</h1><app-root></app-root>",
    "menu and footer": f"{MENU}<main></main><footer>All rights reserved</footer>",
    "table with a head": "<table><thead><tr><th>Title<th>Year</thead><tbody></tbody></table>",
    "empty list": "<h1>Books</h1><ul></ul>",
    "waiting": f"{MENU}<p>Loading books…</p>",
    "waiting in Japanese": "<p>読み込み中...</p>",
    "spinner": f'{MENU}<div class="spinner"></div>',
    "template": "<ul><li>{{ book.title }}</li></ul>",
    "notice": f"<h1>Books</h1>{NOSCRIPT}",
}
FULL = {
    "list beside a mount": f'{BOOKS}<div id="app"></div>{NOSCRIPT}',
    "list that loads more": f"{BOOKS}<p>Loading…</p>",
    "short list": "<ul><li>Emma, 1815<li>Kim, 1901</ul>",
    "list of links": "<main><ul>{}</ul></main>{}".format(
        "".join(f'<li><a href="/{n}">Book {n}</a></li>' for n in range(30)), NOSCRIPT
    ),
    "article": f'<p>{"word " * 400}</p><div id="app"></div>',
    "notice": "<h1>Closed</h1><p>We are back on Monday.</p>",
    "template as an example": "<p>Write <code>{{ title }}</code> there.</p>",
}


@pytest.mark.parametrize("name", SHELLS)
def test_a_shell_is_recognised(name):
    assert parse(Snapshot("page", f"{SHELLS[name]}{SCRIPT}".encode())).may_be_shell


@pytest.mark.parametrize("name", FULL)
def test_a_page_with_its_content_is_no_shell(name):
    assert not parse(Snapshot("page", f"{FULL[name]}{SCRIPT}".encode())).may_be_shell


@pytest.mark.parametrize("script", ["", '<script type="application/ld+json">{}</script>'])
def test_a_page_without_code_is_no_shell(script):
    assert not parse(Snapshot("page", f"{SHELLS['mount']}{script}".encode())).may_be_shell


def test_a_shell_is_refused_as_one_until_it_has_been_rendered():
    body = f"{SHELLS['mount']}{SCRIPT}".encode()
    with pytest.raises(EmptyShellError):
        read_page(Snapshot("page", body))
    with pytest.raises(SourceError, match="even after its scripts had run"):
        read_page(Snapshot("page", body, is_rendered=True))
