"""The addresses that a page's links and images hold."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice

from selectolax.lexbor import LexborHTMLParser

from extraction.fetch.urls import with_encoded_query
from extraction.pages.model import resolve
from extraction.pages.nodes import Node, attribute, attributes_of, contents, siblings

_LAZY = re.compile(r"data-.*(src|original|lazy|image|img|echo|url)|.*-src|lazy-?src")
_OTHER_PURPOSE = re.compile("fallback|error|hover|share|placeholder")
IMAGE_FILE = re.compile(r"\.(avif|gif|jpe?g|png|svg|webp)(\?|$)", re.IGNORECASE)
_STAND_IN_WORD = re.compile(r"blank|spacer|loading|lazy(?:load(?:ing|er)?)?")
_NEUTRAL_WORD = re.compile(
    r"\w*\d\w*|\w?|im(?:g|age)|photo|pic(?:ture)?|thumb(?:nail)?|product|default|load(?:er)?|icon|bg|pixel|px"
    r"|transparent|white|gr[ae]y|dark|light|small|medium|large|square|spinner|min"
)
_CSS_URL = r"""url\(\s*(?:"([^"]*)"|'([^']*)'|([^'")]+))"""
_BACKGROUND = re.compile(rf"background(?:-image)?\s*:[^;]{{0,200}}?{_CSS_URL}", re.IGNORECASE)
_LAZY_BACKGROUNDS = ("data-bg", "data-background", "data-background-image")
_BACKGROUND_ATTRIBUTES = {"style", *_LAZY_BACKGROUNDS}
_IMAGE_TAG = re.compile(r"""<img\s(?:"[^"]*"|[^<>])*+>""", re.IGNORECASE)
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d+(?:\.\d+)?)[wx])?\s*(?:,|$)")
_NO_ADDRESS = re.compile(r"#?$|(javascript|vbscript|data|blob|about):", re.IGNORECASE)
_LIKE_AN_ADDRESS = re.compile(r"[./]")
_SAVED_FROM = re.compile(r"saved from url=\(\d+\)(\S+)")
_MAY_HOLD_ADDRESSES = "img, source, [href*='?']"
_MAX_LENGTH = 2_000
_MAX_SOURCES = 30
"""More than a picture has, so that one left open around a whole list is not searched for each image."""


def stated_address(root: Node) -> str:
    """Where a saved copy says that it came from, or ""."""
    comments = (_SAVED_FROM.search(node.comment_content or "") for node in siblings(root, "prev"))
    stated = [found[1] for found in comments if found]
    stated += [attribute(node, "href") for node in root.css("head > link[rel=canonical]")]
    stated += [attribute(node, "content") for node in root.css("head > meta[property='og:url']")]
    return next(filter(is_web_address, stated), "")


def base_of(root: Node, url: str) -> str:
    """What the relative addresses of the page at `url` start from."""
    base = root.css_first("base[href]")
    return resolve(url, attribute(base, "href")) if base and _usable(attribute(base, "href")) else url


def encode_queries(root: Node, encoding: str) -> None:
    """Rewrites the addresses of a page that is not in Unicode, so that they no longer depend on that."""
    for node in () if encoding.startswith("utf") else root.css(_MAY_HOLD_ADDRESSES):
        for name, value in attributes_of(node).items():
            if "?" not in value:
                continue
            if name.endswith("srcset"):
                node.attrs[name] = " ".join(with_encoded_query(part, encoding) for part in value.split())
            elif name in ("href", "src") or _is_deferred(name, value):
                node.attrs[name] = with_encoded_query(value, encoding)


def is_web_address(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))


def link_addresses(node: Node) -> tuple[str, ...]:
    return _cleaned([attribute(node, "href")])


class Fallbacks:
    """The images that `noscript` elements hold in place of those that scripts load."""

    def __init__(self, noscripts: Iterable[Node]) -> None:
        self._addresses: dict[int, tuple[str, ...]] = {}
        for noscript in noscripts:
            # Its content is only text to a browser that runs scripts.
            written = _IMAGE_TAG.search(noscript.text())
            image = LexborHTMLParser(written[0]).css_first("img") if written else None
            if not image or _is_counter(image):
                continue
            beside = (next(contents(siblings(noscript, side)), None) for side in ("prev", "next"))
            free = [node for node in beside if node and node.tag == "img" and not self.of(node)]
            owner = min(free, key=_is_loaded, default=noscript)
            self._addresses[owner.mem_id] = image_addresses(image, attributes_of(image))

    def of(self, node: Node) -> tuple[str, ...]:
        """For an `img`, the addresses that stand in for it; for a `noscript`, those that stand alone."""
        return self._addresses.get(node.mem_id, ())


def image_addresses(
    node: Node, attributes: Mapping[str, str], fallback: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """Each address of its image, as written: the real one first, then other sizes and placeholders."""
    if node.tag != "img":
        return () if _BACKGROUND_ATTRIBUTES.isdisjoint(attributes) else _cleaned(_backgrounds(attributes))
    deferred = {name: value for name, value in attributes.items() if _is_deferred(name, value)}
    lazy = [deferred[name] for name in sorted(deferred, key=lambda name: (name != "data-src", name))]
    lazy += [a for n, v in attributes.items() if n.endswith("-srcset") for a in _largest_first(v)]
    lazy += fallback
    beside = node.parent.iter() if node.parent and node.parent.tag == "picture" else ()
    sources = [each for each in islice(beside, _MAX_SOURCES) if each.tag == "source"]
    lazy += [a for each in sources for a in _largest_first(attribute(each, "data-srcset"))]
    sets = [attribute(each, "srcset") for each in (node, *sources)]
    sizes = [address for text in sets for address in _largest_first(text)]
    shown = [attributes.get("src", "")]
    return _cleaned([*lazy, *(sizes + shown if _is_placeholder(shown[0]) else shown + sizes)])


def _is_placeholder(address: str) -> bool:
    """By the whole of the file's name, since a shop may sell a blank notebook or a wheel spacer."""
    name = address.partition("?")[0][-200:].rpartition("/")[2].rpartition(".")[0].lower()
    telling = [word for word in re.split(r"[\W_]+", name) if not _NEUTRAL_WORD.fullmatch(word)]
    if "placeholder" in name:
        return True
    return all(map(_STAND_IN_WORD.fullmatch, telling)) and bool(_STAND_IN_WORD.search(name))


def _is_loaded(image: Node) -> bool:
    shown = attribute(image, "src")
    is_lazy = any(_is_deferred(name, value) for name, value in attributes_of(image).items())
    return _usable(shown) and not is_lazy and not _is_placeholder(shown)


def _is_counter(image: Node) -> bool:
    """Whether it is a pixel that counts visitors."""
    style = attribute(image, "style").replace(" ", "")
    return attribute(image, "width") in ("0", "1") or "display:none" in style


def _is_deferred(name: str, value: str) -> bool:
    if not _LAZY.fullmatch(name) or _OTHER_PURPOSE.search(name):
        return False
    # A "url" is as often the page that the image leads to.
    return bool((IMAGE_FILE if name.endswith("url") else _LIKE_AN_ADDRESS).search(value))


def _backgrounds(attributes: Mapping[str, str]) -> list[str]:
    lazy = [attributes[name] for name in _LAZY_BACKGROUNDS if name in attributes]
    styles = [*(f"background: {value}" for value in lazy), attributes.get("style", "")]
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
