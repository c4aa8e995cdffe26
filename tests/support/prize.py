"""Eight overlapping lists of one prize's winners, each awkward in its own way."""

COLUMNS = ["Title", "Author", "Year"]
WINNERS = [
    ["Midnight’s Children", "Salman Rushdie", "1981"],
    ["Schindler’s Ark", "Thomas Keneally", "1982"],
    ["Life & Times of Michael K", "J. M. Coetzee", "1983"],
    ["Hotel du Lac", "Anita Brookner", "1984"],
    ["The Bone People", "Keri Hulme", "1985"],
    ["The Old Devils", "Kingsley Amis", "1986"],
    ["Moon Tiger", "Penelope Lively", "1987"],
    ["Oscar and Lucinda", "Peter Carey", "1988"],
    ["The Remains of the Day", "Kazuo Ishiguro", "1989"],
    ["Possession", "A. S. Byatt", "1990"],
    ["The Famished Road", "Ben Okri", "1991"],
    ["The English Patient", "Michael Ondaatje", "1992"],
    ["Sacred Hunger", "Barry Unsworth", "1992"],
    ["Paddy Clarke Ha Ha Ha", "Roddy Doyle", "1993"],
    ["How Late It Was, How Late", "James Kelman", "1994"],
    ["The Ghost Road", "Pat Barker", "1995"],
    ["Last Orders", "Graham Swift", "1996"],
    ["The God of Small Things", "Arundhati Roy", "1997"],
    ["Amsterdam", "Ian McEwan", "1998"],
    ["Disgrace", "J. M. Coetzee", "1999"],
    ["The Blind Assassin", "Margaret Atwood", "2000"],
    ["True History of the Kelly Gang", "Peter Carey", "2001"],
    ["Life of Pi", "Yann Martel", "2002"],
    ["Vernon God Little", "DBC Pierre", "2003"],
    ["The Line of Beauty", "Alan Hollinghurst", "2004"],
    ["The Sea", "John Banville", "2005"],
    ["The Inheritance of Loss", "Kiran Desai", "2006"],
    ["The Gathering", "Anne Enright", "2007"],
    ["The White Tiger", "Aravind Adiga", "2008"],
    ["Wolf Hall", "Hilary Mantel", "2009"],
]
SHORTLISTED = [
    ["Waterland", "Graham Swift", "1983"],
    ["Empire of the Sun", "J. G. Ballard", "1984"],
    ["Fingersmith", "Sarah Waters", "2002"],
    ["Cloud Atlas", "David Mitchell", "2004"],
]
EXAMPLES = [WINNERS[8], WINNERS[16], WINNERS[22]]


def _each(form, rows, **changed_years):
    return "".join(
        form.format(title=title, author=author, year=changed_years.get(title, year), number=number)
        for number, (title, author, year) in enumerate(rows, 1)
    )


def _page(heading, body):
    return f'<nav><a href="/">Home</a> <a href="/about">About</a></nav><h1>{heading}</h1>{body}'


_ITEM = "<li><i>{title}</i> by {author} ({year})</li>"
_FOOTNOTED = '<tr><td>{year}<td>{author}<td><i>{title}</i><sup><a href="#note">[{number}]</a></sup>'

REFUSED = _page("Winners to 2009", f"<ul>{_each('<li>{author}, “{title}”, {year}</li>', WINNERS[14:])}</ul>")
"""What a browser shows of the site that answers 403. No other list has its last two rows."""

PAGES = {
    "/encyclopedia": _page(
        "Winners", f"<table><tr><th>Year<th>Author<th>Title{_each(_FOOTNOTED, WINNERS[:26])}</table>"
    ),
    "/by-year": _page(
        "Year by year", _each("<h3>{year}</h3><p><b>{title}</b> – {author}</p>", WINNERS[4:24])
    ),
    "/library": _page(
        "Prize reading",
        f"<h2>Winners</h2><ul>{_each(_ITEM, WINNERS[6:25])}</ul>"
        f"<h2>Also in stock</h2><ul>{_each(_ITEM, SHORTLISTED)}</ul>",
    ),
    "/bookshop": _page(
        "Buy the winners",
        _each(
            '<div class="book"><h4>{title}</h4><p class="by">{author}</p><p>Won in {year}</p></div>',
            WINNERS[12:28],
            Amsterdam="1989",
        ),
    ),
    "/blog": _page("My ranking", f"<ol>{_each('<li>{author}: {title}, {year}</li>', WINNERS[18::-2])}</ol>"),
    "/club": _page("Read so far", f"<p>{_each('{year} {title} / {author}<br>', WINNERS[:8])}</p>"),
    "/quiz": _page(
        "Answers", f"<dl>{_each('<dt>{title}</dt><dd>{author}, {year}</dd>', WINNERS[15:28])}</dl>"
    ),
}


def serve_all(site):
    """The eight URLs, of which the last answers 403."""
    return [*(site.page(path, page) for path, page in PAGES.items()), site.page("/newspaper", status=403)]
