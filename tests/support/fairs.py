"""Sites that list fairs and share no row. Their headers are the columns' names, so any matcher reads them."""

COLUMNS = ["Fair", "Town", "Fee"]


def _rows(text):
    return [line.strip().split("|") for line in text.strip().splitlines()]


NORTH = _rows("""
    Apple Harvest Fair|Ashby|$4.50
    Winter Lantern Market|Brindle|$7.00
    Great Wool Show|Corwick|$12.25
    River Boat Festival|Dunmere|$9.75
    Spring Seed Swap|Elmsford|$2.10
    Old Clock Bazaar|Fenwold|$6.40
""")
SOUTH = _rows("""
    Copper Kettle Days|Garrow|$5.30
    Midsummer Kite Meet|Hollin|$8.80
    Blue Cheese Carnival|Inglet|$11.60
    Paper Toy Expo|Jessop|$3.90
    Autumn Honey Gala|Kelby|$10.15
    Tall Ship Parade|Lowick|$14.20
""")
WEST = _rows("""
    Glass Bead Gathering|Marlby|$1.70
    Night Owl Picnic|Norrel|$13.35
    Salt Marsh Regatta|Oxley|$15.45
    Brass Band Weekend|Pellam|$16.55
    Wild Garlic Feast|Quenby|$17.65
    Stone Circle Rally|Rushen|$18.85
""")
WITH_COUNTIES = [
    [fair, town, f"{other[1]}shire", fee]
    for (fair, town, fee), other in zip(NORTH + WEST, WEST + NORTH, strict=True)
]


def as_table(rows, columns=COLUMNS):
    head = "".join(f"<th>{name}" for name in columns)
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<table><thead><tr>{head}<tbody>{body}</table>"


def as_reversed_table(rows):
    return as_table([row[::-1] for row in rows], COLUMNS[::-1])


def with_two_lists():
    """The main list has a column that holds two values."""
    fairs = [[fair, f"{town}, {county}", fee] for fair, town, county, fee in WITH_COUNTIES]
    stewards = [["Ada Quill", "41"], ["Bo Tarn", "57"], ["Cy Moss", "63"], ["Di Vane", "78"]]
    items = "".join(f"<li><div>{name}</div><div>{badge}</div>" for name, badge in stewards)
    return f"<h1>Fairs</h1>{as_table(fairs, ['Fair', 'Place', 'Fee'])}<h2>Stewards</h2><ul>{items}</ul>"
