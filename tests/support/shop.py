"""A catalogue on a Site, in pages, which a test can change."""

import hashlib
import json

COLUMNS = ["Product", "Maker", "Price"]
PRODUCTS = [
    ["Copper kettle", "Harlow Works", "42.00"],
    ["Oak stool", "Fenwick Joinery", "65.50"],
    ["Linen apron", "Marsh Textiles", "18.25"],
    ["Iron skillet", "Dunmore Foundry", "37.90"],
    ["Glass carafe", "Tilbury Glass", "21.40"],
    ["Wool blanket", "Calder Mill", "88.00"],
    ["Bread knife", "Harlow Works", "29.95"],
    ["Cedar chest", "Fenwick Joinery", "140.00"],
    ["Clay teapot", "Ashby Pottery", "33.10"],
    ["Brass lantern", "Dunmore Foundry", "54.75"],
    ["Willow basket", "Sedge Crafts", "26.60"],
    ["Marble mortar", "Penrith Stone", "31.20"],
]
EXAMPLES = PRODUCTS[:3]
PER_PAGE = 4


def as_catalogue(products, next_path=""):
    items = "".join(
        f"<li><b>{name}</b> by <i>{maker}</i>, <span>{price}</span></li>" for name, maker, price in products
    )
    pager = f'<nav><a rel="next" href="{next_path}">Next</a></nav>' if next_path else ""
    return f"<h1>Catalogue</h1><ul>{items}</ul>{pager}"


def serve_page(site, path, body):
    """With an ETag, and 304 for a request that has it."""
    etag = f'"{hashlib.sha256(body.encode()).hexdigest()[:12]}"'
    site.page(path, status=304)
    unchanged = site.routes[path]
    site.page(path, body, headers={"ETag": etag})
    whole = site.routes[path]
    return site.route(
        path, lambda asked: (unchanged if asked.headers["If-None-Match"] == etag else whole)(asked)
    )


def serve_catalogue(site, products=PRODUCTS, after_last=""):
    """As /shop/1, /shop/2 and so on. Returns the first page's URL."""
    for number, start in enumerate(range(0, len(products), PER_PAGE), 1):
        next_path = f"/shop/{number + 1}" if start + PER_PAGE < len(products) else after_last
        serve_page(site, f"/shop/{number}", as_catalogue(products[start : start + PER_PAGE], next_path))
    return site.url("/shop/1")


def serve_scripted(site, products=PRODUCTS, frame='<div id="root"></div>'):
    site.page("/stock.json", json.dumps(as_catalogue(products)), content_type="application/json")
    script = 'fetch("/stock.json").then((r) => r.json()).then((list) => (root.innerHTML = list));'
    site.page("/app.js", script, content_type="text/javascript")
    return site.page(
        "/app", f'<!doctype html><title>Shop</title><body>{frame}<script src="/app.js"></script>'
    )


def serve_cards(site, path="/old", products=PRODUCTS, href="items/{}"):
    """Behind a redirect to another folder, with relative links and lazy images."""
    cards = "".join(
        f'<div class="card"><img src="/wait.gif" data-src="../pictures/{n}.jpg">'
        f'<h3><a href="{href.format(n)}">{name}</a></h3>'
        f'<p><a href="/makers/{n}">{maker}</a></p><p>{price}</p></div>'
        for n, (name, maker, price) in enumerate(products)
    )
    return site.redirect(path, site.page(f"/new{path}", f"<h1>Catalogue</h1><main>{cards}</main>"))
