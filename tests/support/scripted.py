"""Lists that scripts build, and lengthen at a press or a scroll."""

import json
import re
from base64 import b64encode

from tests.support.shop import PRODUCTS, as_catalogue

NAMES = [name for name, _, _ in PRODUCTS]
_HEAD = f"""<!doctype html><title>Shop</title><h1>Catalogue</h1><script>
const products = {json.dumps(PRODUCTS)};
const row = ([name, maker, price]) => `<li><b>${{name}}</b> by <i>${{maker}}</i>, <span>${{price}}</span>`;
const rows = (start, end) => products.slice(start, end).map(row).join("");
const add = (start, end) => list.insertAdjacentHTML("beforeend", rows(start, end));
const sleep = time => new Promise(done => setTimeout(done, time));
</script>"""


def scripted(markup, script):
    return f'{_HEAD}{markup}<script type="module">{script}</script>'


_HOURS = (f"<li>{day}: we are open from nine until six, also at noon" for day in ("Mon", "Tue", "Wed", "Thu"))
_HIDDEN = b64encode(as_catalogue(PRODUCTS).encode()).decode()
BESIDE_A_SERVED_LIST = (
    f"<main><h2>Opening hours</h2><ul>{''.join(_HOURS)}</ul></main>"
    f"<script>document.body.innerHTML += decodeURIComponent(escape(atob('{_HIDDEN}')))</script>"
)


def load_more(button="<button id=more>Load more</button>", before="", batch=4):
    """Its first batch is served. `before` runs at each press."""
    items = as_catalogue(PRODUCTS[:batch]).partition("<ul>")[2]
    script = f"""
        let shown = {batch};
        more.onclick = async () => {{
          {before};
          add(shown, shown += {batch});
          more.disabled = shown >= products.length;
        }};
    """
    return scripted(f"<ul id=list>{items}{button}", script)


def names_on(page):
    """In their order, and as often as they stand there."""
    return re.findall("|".join(NAMES), page.text)
