"""A list with prices, weights and dates, in forms that sort wrongly as text."""

COLUMNS = ["Product", "Price", "Weight", "Sold on", "Listed"]
GOODS = [
    ["Copper kettle", "100 €", "1.5 kg", "04/03/2031", "3 days ago"],
    ["Oak stool", "9,99 €", "1.25 kg", "05/01/2031", "2 days ago"],
    ["Łódź linen apron", "18,25 €", "300 g", "11/12/2030", "5 days ago"],
    ["Iron skillet", "1.299,00 €", "2 kg", "01/02/2031", "9 days ago"],
    ["Glass carafe", "21,40 €", "800 g", "07/08/2031", "4 days ago"],
    ["Wool blanket", "On request", "1.1 kg", "02/06/2031", "6 days ago"],
    ["Bread knife", "29,95 €", "250 g", "09/03/2031", "7 days ago"],
    ["Cedar chest", "140 €", "15 kg", "03/09/2031", "8 days ago"],
    ["Clay teapot", "33,10 €", "900 g", "10/05/2031", "2 days ago"],
    ["Brass lantern", "On request", "1.4 kg", "06/04/2031", "3 days ago"],
    ["Willow basket", "26,60 €", "450 g", "08/10/2031", "4 days ago"],
    ["Marble mortar", "31,20 €", "3 kg", "12/07/2031", "5 days ago"],
]
EXAMPLES = GOODS[:3]
PRICES = [
    *("9,99 €", "18,25 €", "21,40 €", "26,60 €", "29,95 €", "31,20 €", "33,10 €", "100 €", "140 €"),
    "1.299,00 €",
]
"""In order."""


def as_page(goods=GOODS, columns=COLUMNS):
    head = "".join(f"<th>{name}</th>" for name in columns)
    rows = "".join(f"<tr>{''.join(f'<td>{value}</td>' for value in row)}</tr>" for row in goods)
    return f"<h1>Market</h1><table><tr>{head}</tr>{rows}</table>"
