"""The addresses that a page's links and images hold."""

import re
from itertools import islice

from bs4 import BeautifulSoup, Comment, Tag

from extraction.pages.model import resolve

_LAZY = re.compile(r"data-.*(src|original|lazy|image|img|echo|url)|.*-src|lazy-?src")
_OTHER_PURPOSE = re.compile("fallback|error|hover|share|placeholder")
IMAGE_FILE = re.compile(r"\.(avif|gif|jpe?g|png|svg|webp)(\?|$)", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"(?<![a-z])(placeholder|blank|spacer|loading|lazy)[\w-]*\.\w+$", re.IGNORECASE)
_CSS_URL = r"""url\(\s*(?:"([^"]*)"|'([^']*)'|([^'")]+))"""
_BACKGROUND = re.compile(rf"background(?:-image)?\s*:[^;]{{0,200}}?{_CSS_URL}", re.IGNORECASE)
_LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image")
_BACKGROUND_ATTRIBUTES = {"style", *_LAZY_BACKGROUNDS}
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
    base = root.find("base", href=True)
    return resolve(url, str(base["href"])) if base and _usable(str(base["href"])) else url


def is_web_address(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def link_addresses(tag: Tag) -> tuple[str, ...]:
    return _cleaned([str(tag.get("href", ""))])


def may_show_image(tag: Tag) -> bool:
    return tag.name == "img" or not _BACKGROUND_ATTRIBUTES.isdisjoint(tag.attrs)


def image_addresses(tag: Tag) -> tuple[str, ...]:
    """Each address of the tag's image, as written: the real one first, then other sizes and placeholders."""
    if tag.name != "img":
        return _cleaned(_backgrounds(tag))
    attributes = {name: str(value) for name, value in tag.attrs.items()}
    deferred = {name: value for name, value in attributes.items() if _is_deferred(name, value)}
    lazy = [deferred[name] for name in sorted(deferred, key=lambda name: (name != "data-src", name))]
    lazy += [a for n, v in attributes.items() if n.endswith("-srcset") for a in _largest_first(v)]
    after = tag.find_next_sibling()
    if after and after.name == "noscript" and (fallback := after.find("img")):
        lazy.append(str(fallback.get("src", "")))
    # The parser takes <source> for a container, so the image may stand inside it.
    picture = next((each for each in islice(tag.parents, 8) if each.name != "source"), None)
    sources = picture.find_all("source") if picture and picture.name == "picture" else []
    lazy += [a for each in sources for a in _largest_first(str(each.get("data-srcset", "")))]
    sets = [attributes.get("srcset"), *(each.get("srcset") for each in sources)]
    sizes = [address for text in sets if text for address in _largest_first(str(text))]
    shown = [attributes.get("src", "")]
    return _cleaned([*lazy, *(sizes + shown if _PLACEHOLDER.search(shown[0][-200:]) else shown + sizes)])


def _is_deferred(name: str, value: str) -> bool:
    if not _LAZY.fullmatch(name) or _OTHER_PURPOSE.search(name):
        return False
    # A "url" is as often the page that the image leads to.
    return bool((IMAGE_FILE if name.endswith("url") else _LIKE_AN_ADDRESS).search(value))


def _backgrounds(tag: Tag) -> list[str]:
    lazy = [str(tag[name]) for name in _LAZY_BACKGROUNDS if name in tag.attrs]
    styles = [*(f"background: {value}" for value in lazy), str(tag.get("style", ""))]
    bare = [value for value in lazy if "url(" not in value and _LIKE_AN_ADDRESS.search(value)]
    return bare + ["".join(found) for style in styles for found in _BACKGROUND.findall(style)]


def _largest_first(srcset: str) -> list[str]:
    sizes = [(float(size or 1), address) for address, size in _CANDIDATE.findall(srcset[: 10 * _MAX_LENGTH])]
    return [address for _, address in sorted(sizes, key=lambda pair: -pair[0])]


def _cleaned(addresses: list[str]) -> tuple[str, ...]:
    # Browsers drop line breaks and tabs anywhere in an address, and so read "java\nscript:" as a script.
    stripped = (re.sub(r"[\x00-\x1f]", "", address).strip() for address in addresses)
    return tuple(dict.fromkeys(filter(_usable, stripped)))


def _usable(address: str) -> bool:
    return len(address) <= _MAX_LENGTH and not _NO_ADDRESS.match(address)
