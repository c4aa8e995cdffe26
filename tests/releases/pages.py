"""The made-up pages that a release's fixtures are made from, and the rows that a reader finds on them."""

# Name, price, the price before a sale, badge.
GOODS = [
    ("Alder Watering Can", "$18.50", "", ""),
    ("Brindle Hand Fork", "$9.75", "", "New"),
    ("Copper Plant Labels", "$6.20", "", ""),
    ("Dunmore Kneeling Pad", "$11.00", "$14.00", "Sale"),
    ("Elm Seed Tray", "$4.95", "", ""),
    ("Fennel Twine Spool", "$3.40", "", "Bestseller"),
    ("Gift Card", "$25.00", "", ""),
    ("Harrow Pruning Saw", "$21.90", "$27.50", "Sale"),
    ("Ivy Wall Trellis", "$32.00", "", ""),
    ("Juniper Bulb Planter (pack of 2)", "$12.30", "", "New"),
    ("Kestrel Bird Feeder", "$15.60", "$19.99", "Sale"),
    ("Larch Potting Bench", "$89.00", "", ""),
]
NEW_GOODS = [
    ("Marram Door Mat", "$13.25", "", ""),
    ("Nettle Garden Gloves", "$7.80", "", "New"),
    ("Osier Log Basket", "$28.00", "$35.00", "Sale"),
    ("Pewter Rain Gauge", "$10.10", "", ""),
    ("Quince Picking Pole", "$24.45", "", "Bestseller"),
    ("Rowan Boot Scraper", "$16.00", "", ""),
]

# District, club, grade, floodlights, share of wins.
CLUBS = [
    ("Northmoor", "Askel Rovers", "A", "✓", "71.4%"),
    ("Northmoor", "Brayford Town", "B+", "✗", "50.0%"),
    ("Northmoor", "Culver Athletic", "A-", "✓", "64.3%"),
    ("Eastfen", "Dorrin United", "C", "✗", "21.4%"),
    ("Eastfen", "Elsmere Wanderers", "B", "✓", "42.9%"),
    ("Southwold Vale", "Farrow Albion (champions)", "A+", "✓", "85.7%"),
    ("Southwold Vale", "Gilling Harriers", "B-", "✗", "35.7%"),
    ("Southwold Vale", "Hexley Reserves", "C", "✗", "7.1%"),
    ("Westmarch", "Irwin Swifts", "B", "✓", "57.1%"),
    ("Westmarch", "Jessop Celtic", "C+", "✗", "28.6%"),
]
NEW_CLUBS = [
    ("Highcombe", "Kelder Rangers", "B", "✓", "46.2%"),
    ("Highcombe", "Lorne Villa", "A", "✗", "69.2%"),
    ("Lowther Sands", "Marden Borough", "C", "✓", "15.4%"),
    ("Lowther Sands", "Norley Victoria", "B+", "✗", "53.8%"),
    ("Lowther Sands", "Orrell Park", "A-", "✓", "61.5%"),
]

BOOKS = [
    ("The Salt Orchard", "Mira Halloran", "1961"),
    ("Winter at Dunlin", "Tobias Renn", "1974"),
    ("A Map of Small Rivers", "Odile Marchetti", "1988"),
    ("Lanterns", "Piet Varga", "1952"),
    ("The Glass Ferry", "Anouk Desrosiers", "1993"),
    ("North, and Then Home", "Ilse Brandvold", "2004"),
    ("The Clockmender", "Rafael Okonkwo", "1969"),
    ("Seven Quiet Rooms", "Hana Lindqvist", "2011"),
    ("Harbour Lights", "Cormac Feeney", "1947"),
    ("The Tin Meadow", "Yusuf Adler", "1982"),
    ("Paper Herons", "Noémie Castell", "1999"),
    ("Under the Viaduct: A Novel", "Greta Solano", "1958"),
]
NEW_BOOKS = [
    ("The Amber Stair", "Lucan Whitlock", "1966"),
    ("Letters from Corvo", "Sabine Achterberg", "1979"),
    ("Driftwood", "Emeka Thorsen", "2008"),
    ("A Year of Crows", "Petra Valmont", "1991"),
    ("The Last Tram", "Jonas Merriweather", "1955"),
]

WALKS = {
    "Coast": [("Gull Point Loop", "6 km"), ("Smugglers Stair", "4 km"), ("Long Shingle", "11 km")],
    "Hills": [("Raven Edge", "14 km"), ("Three Cairns", "9 km"), ("Shepherds Round", "17 km")],
    "Closed this year": [("Old Quarry Path", "5 km"), ("Mill Race", "3 km"), ("Landslip Way", "8 km")],
}
MEMBERS_WALKS = [
    ("Bluebell Hollow", "7 km"),
    ("Otter Bridge", "10 km"),
    ("Beacon Fields", "12 km"),
    ("Chapel Lane", "2 km"),
]


def slug(name):
    return name.partition(" (")[0].lower().replace(" ", "-")


def _page(title, body):
    menu = "".join(f'<li><a href="/{slug(name)}">{name}</a></li>' for name in ("Home", "About", "Contact"))
    return (
        f'<!doctype html>\n<meta charset="utf-8"><title>{title}</title>\n<nav><ul>{menu}</ul></nav>\n'
        f"<h1>{title}</h1>\n{body}\n<footer>Everything on this page is made up.</footer>\n"
    )


def shop(goods, next_page=""):
    def card(name, price, before, badge):
        pictures = f'<img src="https://shop.example/photos/{slug(name)}.jpg" alt="">'
        if badge == "Bestseller":
            pictures += f'<img src="https://shop.example/photos/{slug(name)}-back.jpg" alt="">'
        return (
            f'<div class="card">{pictures}'
            + f'<span class="badge">{badge}</span>' * bool(badge)
            + f'<h3><a href="https://shop.example/goods/{slug(name)}">{name}</a></h3><p class="price">'
            + f"<del>{before}</del> " * bool(before)
            + f'<span class="now">{price}</span></p><button>Add to basket</button></div>\n'
        )

    pager = f'<a rel="next" href="{next_page}">Next</a>' * bool(next_page)
    return _page("Garden goods", f'<div class="grid">\n{"".join(card(*each) for each in goods)}</div>{pager}')


def league(clubs):
    districts = [club[0] for club in clubs]
    lines = ["".join(f"<th>{name}</th>" for name in ("District", "Club", "Grade", "Floodlights", "Wins"))]
    for position, (district, *cells) in enumerate(clubs):
        first = f'<td rowspan="{districts.count(district)}">{district}</td>'
        lines.append(
            first * (districts.index(district) == position) + "".join(f"<td>{c}</td>" for c in cells)
        )
    return _page("County league", "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>")


def reading_list(books):
    items = "".join(f"<li><i>{title}</i> by {author} ({year})</li>\n" for title, author, year in books)
    return _page("A reading list", f"<ol>\n{items}</ol>")


def club_notes(books):
    return "".join(f"{author} - {title}, {year}\n" for title, author, year in books)


def timeline(books):
    """Books of one year share a line."""
    lines = (
        f"{year}: " + "; ".join(f"“{title}”, {author}" for title, author, own in books if own == year)
        for year in sorted({book[2] for book in books})
    )
    return _page("Year by year", "<ul>\n" + "".join(f"<li>{line}</li>\n" for line in lines) + "</ul>")


def walks():
    def items(own):
        return "".join(f"<li><b>{name}</b> – {length}</li>" for name, length in own)

    sections = "".join(f"<h2>{heading}</h2>\n<ul>{items(own)}</ul>\n" for heading, own in WALKS.items())
    second = "".join(f"<p>{name} ({length})</p>" for name, length in MEMBERS_WALKS)
    return _page("Walks", f'<main>{sections}</main>\n<div class="box"><h4>From members</h4>{second}</div>')


NEW_PAGES = {
    "shop": [(shop(NEW_GOODS), [{"Name": name, "Price": price} for name, price, *_ in NEW_GOODS])],
    "league": [
        (
            league(NEW_CLUBS),
            [
                dict(zip(("District", "Club", "Grade", "Floodlights", "Wins"), c, strict=True))
                for c in NEW_CLUBS
            ],
        )
    ],
    "books": [
        (layout(NEW_BOOKS), [dict(zip(("Title", "Author", "Year"), b, strict=True)) for b in NEW_BOOKS])
        for layout in (reading_list, club_notes, timeline)
    ],
}
"""By project: pages of its sites that its model has not seen, each with its rows."""
