"""The addresses that a page's links and images hold."""

import re

from bs4 import BeautifulSoup, Comment, Tag

from extraction.pages.model import resolve

_LAZY = re.compile(r"data-.*(src|original|lazy|image|img|echo|url)|.*-src|lazy-?src")
_BACKGROUND = re.compile(r"background(?:-image)?\s*:[^;]*?url\(\s*['\"]?([^'\")]+)", re.IGNORECASE)
_LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d+(?:\.\d+)?)[wx])?\s*(?:,|$)")
_NO_ADDRESS = re.compile(r"#?$|(javascript|vbscript|data|blob|about):", re.IGNORECASE)
_LIKE_AN_ADDRESS = re.compile(r"[./]")
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)")
_MAX_LENGTH = 2_000


def stated_address(root: BeautifulSoup) -> str:
    """Where a saved copy says that it came from, or ""."""
    comments = (_SAVED_FROM.search(node) for node in root.contents if isinstance(node, Comment))
    stated = [found[1] for found in comments if found]
    if root.head:
        stated += [str(tag.get("href", "")) for tag in root.head.find_all("link", rel="canonical")]
        stated += [str(tag.get("content", "")) for tag in root.head.find_all("meta", property="og:url")]
    return next(filter(is_web_address, stated), "")


def base_of(root: BeautifulSoup, url: str) -> str:
    """What the relative addresses of the page at `url` start from."""
    base = (root.head or root).find("base", href=True)
    return resolve(url, str(base["href"])) if base and _usable(str(base["href"])) else url


def is_web_address(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def link_addresses(tag: Tag) -> tuple[str, ...]:
    return _cleaned([str(tag.get("href", ""))])


def image_addresses(tag: Tag) -> tuple[str, ...]:
    """Each address of the tag's image, as written: the real one first, then other sizes and placeholders."""
    if tag.name != "img":
        lazy = [str(tag[name]) for name in _LAZY_BACKGROUNDS if name in tag.attrs]
        found = lazy + _BACKGROUND.findall(str(tag.get("style", "")))
        return _cleaned(found) if found else ()
    attributes = {name: str(value) for name, value in tag.attrs.items()}
    deferred = {n: v for n, v in attributes.items() if _LAZY.fullmatch(n) and _LIKE_AN_ADDRESS.search(v)}
    lazy = [deferred[name] for name in sorted(deferred, key=lambda name: (name != "data-src", name))]
    lazy += [a for n, v in attributes.items() if n.endswith("-srcset") for a in _largest_first(v)]
    after = tag.find_next_sibling()
    if after and after.name == "noscript" and (fallback := after.find("img")):
        lazy.append(str(fallback.get("src", "")))
    sources = tag.parent.find_all("source") if tag.parent and tag.parent.name == "picture" else []
    sets = [attributes.get("srcset"), *(each.get("data-srcset") or each.get("srcset") for each in sources)]
    sizes = [address for text in sets if text for address in _largest_first(str(text))]
    return _cleaned([*lazy, attributes.get("src", ""), *sizes])


def _largest_first(srcset: str) -> list[str]:
    sizes = [(float(size or 1), address) for address, size in _CANDIDATE.findall(srcset[: 10 * _MAX_LENGTH])]
    return [address for _, address in sorted(sizes, key=lambda pair: -pair[0])]


def _cleaned(addresses: list[str]) -> tuple[str, ...]:
    # Browsers drop line breaks and tabs anywhere in an address, and so read "java\nscript:" as a script.
    stripped = (re.sub(r"[\x00-\x1f]", "", address).strip() for address in addresses)
    return tuple(dict.fromkeys(filter(_usable, stripped)))


def _usable(address: str) -> bool:
    return len(address) <= _MAX_LENGTH and not _NO_ADDRESS.match(address)
