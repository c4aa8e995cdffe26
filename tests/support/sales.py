"""A shop of cards whose products go on sale, in the ways that shop software marks it up."""

from tests.support.shop import PRODUCTS

STOCK = [[name, maker, f"${price}"] for name, maker, price in PRODUCTS]

_CARD = (
    '<li class="product{state}">{badge}<a href="/p/{number}"><img src="/i/{number}.jpg" alt="">'
    '<h2 class="name">{name}</h2></a><p class="maker">{maker}</p>{price}'
    '<a class="button" href="/cart?add={number}">Add to cart</a></li>'
)
_PLAIN = '<span class="price">{now}</span>'
_AMOUNT = '<span class="amount"><bdi><span class="symbol">$</span>{}</bdi></span>'
STYLES = {
    "new price": {},
    "struck before": {"sale": '<span class="price"><del>{was}</del> {now}</span>'},
    "struck after": {"sale": '<span class="price">{now} <s>{was}</s></span>'},
    "struck beside": {"sale": '<s class="was">{was}</s> <span class="price">{now}</span>'},
    "del and ins": {"sale": '<span class="price"><del>{was}</del> <ins>{now}</ins></span>'},
    "other elements": {
        "sale": '<span class="old-price">{was}</span> <span class="special-price">{now}</span>'
    },
    "struck by a style sheet": {
        "sale": '<span class="price"><span class="regular">{was}</span> '
        '<span class="sale">{now}</span></span>'
    },
    "box of offers": {
        "badge": '<div class="ribbon">Limited time offer</div>',
        "sale": '<div class="offer"><s>{was}</s> <b class="now">{now}</b> <i class="save">Save 20%</i></div>'
        '<p class="ends">Offer ends on Sunday, while stocks last</p>',
    },
    "badge": {"badge": '<span class="badge">Sale!</span>'},
    "percent badge": {"badge": '<div class="badge">-20%</div>', "sale": _PLAIN + " <del>{was}</del>"},
    "class on the card": {"state": " on-sale"},
    "class on the price": {"sale": '<span class="price price--sale">{now}</span>'},
    "was and now": {"sale": '<span class="price">Was <s>{was}</s> Now <strong>{now}</strong></span>'},
    "everything": {
        "state": " sale",
        "badge": '<span class="onsale">Sale!</span>',
        "plain": f'<span class="price">{_AMOUNT.format("{now_digits}")}</span>',
        "sale": f'<span class="price"><del aria-hidden="true">{_AMOUNT.format("{was_digits}")}</del> '
        '<span class="screen-reader-text">Original price was: {was}.</span>'
        f"<ins>{_AMOUNT.format('{now_digits}')}</ins></span>",
    },
}


def reduced(on_sale):
    """The rows while the products at these positions are on sale."""
    return [
        [name, maker, f"${float(price[1:]) * 0.8:.2f}" if number in on_sale else price]
        for number, (name, maker, price) in enumerate(STOCK)
    ]


def as_cards(style="new price", on_sale=(), stock=None):
    cards = []
    for number, (name, maker, now) in enumerate(stock or reduced(on_sale)):
        plain, was = STYLES[style].get("plain", _PLAIN), STOCK[number][2]
        marks = {"state": "", "badge": "", "sale": plain} | (STYLES[style] if number in on_sale else {})
        price = marks["sale"].format(was=was, now=now, was_digits=was[1:], now_digits=now[1:])
        cards.append(_CARD.format(**marks, number=number, name=name, maker=maker, price=price))
    return f'<h1>Shop</h1><ul class="products">{"".join(cards)}</ul>'
