"""The addresses that a page's links and images hold."""

import re
from collections.abc import Iterable
from itertools import islice

from bs4 import BeautifulSoup, Comment, Tag
from bs4.element import PageElement

from extraction.pages.model import resolve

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


class Fallbacks:
    """The images that `noscript` elements hold in place of those that scripts load."""

    def __init__(self, noscripts: Iterable[Tag]) -> None:
        self._addresses: dict[int, tuple[str, ...]] = {}
        for noscript in noscripts:
            image = noscript.find("img")
            if not image or _is_counter(image):
                continue
            beside = (_neighbour(noscript.previous_siblings), _neighbour(noscript.next_siblings))
            free = [tag for tag in beside if tag and tag.name == "img" and id(tag) not in self._addresses]
            owner = min(free, key=_is_loaded, default=noscript)
            self._addresses[id(owner)] = image_addresses(image)

    def of(self, tag: Tag) -> tuple[str, ...]:
        """For an `img`, the addresses that stand in for it; for a `noscript`, those that stand alone."""
        return self._addresses.get(id(tag), ())


def image_addresses(tag: Tag, fallback: tuple[str, ...] = ()) -> tuple[str, ...]:
    """Each address of the tag's image, as written: the real one first, then other sizes and placeholders."""
    if tag.name != "img":
        return _cleaned(_backgrounds(tag))
    attributes = {name: str(value) for name, value in tag.attrs.items()}
    deferred = {name: value for name, value in attributes.items() if _is_deferred(name, value)}
    lazy = [deferred[name] for name in sorted(deferred, key=lambda name: (name != "data-src", name))]
    lazy += [a for n, v in attributes.items() if n.endswith("-srcset") for a in _largest_first(v)]
    lazy += fallback
    # The parser takes <source> for a container, so the image may stand inside it.
    picture = next((each for each in islice(tag.parents, 8) if each.name != "source"), None)
    sources = picture.find_all("source") if picture and picture.name == "picture" else []
    lazy += [a for each in sources for a in _largest_first(str(each.get("data-srcset", "")))]
    sets = [attributes.get("srcset"), *(each.get("srcset") for each in sources)]
    sizes = [address for text in sets if text for address in _largest_first(str(text))]
    shown = [attributes.get("src", "")]
    return _cleaned([*lazy, *(sizes + shown if _is_placeholder(shown[0]) else shown + sizes)])


def _is_placeholder(address: str) -> bool:
    """By the whole of the file's name, since a shop may sell a blank notebook or a wheel spacer."""
    name = address.partition("?")[0][-200:].rpartition("/")[2].rpartition(".")[0].lower()
    telling = [word for word in re.split(r"[\W_]+", name) if not _NEUTRAL_WORD.fullmatch(word)]
    if "placeholder" in name:
        return True
    return all(map(_STAND_IN_WORD.fullmatch, telling)) and bool(_STAND_IN_WORD.search(name))


def _is_loaded(image: Tag) -> bool:
    shown = str(image.get("src", ""))
    is_lazy = any(_is_deferred(name, str(value)) for name, value in image.attrs.items())
    return _usable(shown) and not is_lazy and not _is_placeholder(shown)


def _is_counter(image: Tag) -> bool:
    """Whether it is a pixel that counts visitors."""
    style = str(image.get("style", "")).replace(" ", "")
    return image.get("width") in ("0", "1") or "display:none" in style


def _neighbour(siblings: Iterable[PageElement]) -> Tag | None:
    """The first tag, unless text comes before it."""
    for node in siblings:
        if isinstance(node, Tag):
            return node
        if not isinstance(node, Comment) and str(node).strip():
            break
    return None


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
