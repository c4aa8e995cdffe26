"""Whether a page that was not rendered has more of its list behind a button, or further down."""

import pytest

from extraction.pages.parse import parse
from extraction.types import Snapshot
from tests.support.shop import PRODUCTS, as_catalogue

LIST = as_catalogue(PRODUCTS)
ICON = "<button><svg></svg></button>"


def goes_on(markup, url="https://shop.test/"):
    html = f'{markup}<script src="/app.js"></script>'
    return parse(Snapshot("page", html.encode(), "text/html; charset=utf-8", url)).goes_on


@pytest.mark.parametrize(
    "label",
    [
        *("Load more", "Show 20 more jobs", "Show all 24", "More stories", "Next", "›", "Weiter"),
        *("Weitere Artikel laden", "Voir plus de produits", "Cargar más", "Visa fler produkter"),
        *("Pokaż więcej ofert", "Показать ещё 20 товаров", "加载更多", "もっと見る", "더보기", "عرض المزيد"),
    ],
)
def test_a_button_is_known_by_its_label(label):
    assert goes_on(f"{LIST}<button>{label}</button>")


@pytest.mark.parametrize(
    "control",
    [
        '<input type="button" value="Load more">',
        '<a href="#/page/2">Next</a>',
        '<a href="javascript:void(0)">Show more</a>',
        '<button aria-label="Next page"><svg></svg></button>',
        '<button><svg data-testid="KeyboardArrowRightIcon"></svg></button>',
        '<button><svg><use href="#chevron-right"/></svg></button>',
        f"<div>1-12 of 80 {ICON}{ICON}</div>",
        "<div><b>1</b> <button>2</button> <button>3</button></div>",
        "<div><b>9</b> <button>8</button> <button>7</button></div>",
        "<form><button>Load more</button></form>",
        '<div class="scroll-sentinel"></div>',
        '<div hx-get="/rows?after=12" hx-trigger="revealed">Loading</div>',
        '<script>onscroll = async () => list.append(await fetch("/rows"))</script>',
    ],
)
def test_other_signs_that_a_list_goes_on(control):
    assert goes_on(LIST + control)


@pytest.mark.parametrize(
    "control",
    [
        "<button disabled>Load more</button>",
        '<button aria-disabled="true">Next</button>',
        '<ul class="pagination"><li class="disabled"><a href="#">Next</a></ul>',
        "<button hidden>Load more</button>",
        "<button>No more results</button>",
        "<button>Previous</button>",
        "<button>More filters</button>",
        "<button>Show more filters</button>",
        "<button>Read more</button>",
        "<button>Sign in to see more</button>",
        '<button aria-haspopup="menu">More</button>',
        '<div class="carousel"><button>Next</button></div>',
        "<form><input name=user><button type=button>Next</button></form>",
        "<div><button>1</button> <button>2</button> <b>3</b></div>",
        "<div><b>2024</b> <button>2023</button> <button>2022</button></div>",
        f"<div>{ICON}{ICON}</div>",
        "<div>3 of 3 <button><svg></svg></button><button disabled><svg></svg></button></div>",
        '<script>onscroll = () => header.classList.add("small")</script>',
    ],
)
def test_a_list_does_not_go_on_by(control):
    assert not goes_on(LIST + control)


def test_a_records_own_button_is_not_the_lists():
    assert not goes_on(LIST.replace("</li>", "<button>Show more</button></li>"))
    assert not goes_on(LIST.replace("</li></ul>", "<button>Show more</button></li></ul>"))


def test_a_filters_button_is_not_the_lists():
    assert not goes_on(f"<div><ul><li>Copper (3)<li>Linen (4)</ul><button>Show more</button></div>{LIST}")


def test_a_saved_page_may_have_been_scrolled_to_its_end():
    assert not goes_on(f'{LIST}<div class="scroll-sentinel"></div>', url="")
