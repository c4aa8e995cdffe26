"""What the user did in a release: four projects, each corrected until its table was right.

Several corrections ask for what no engine would find by itself, so that a table shows whether they apply.
"""

from tests.releases import pages


class Project:
    def __init__(self, api, **fields):
        self.api = api
        self.path = f"/{api('', 'POST', fields)['id']}"
        api.finish(self.path)

    def change(self, path, method, body=None):
        self.api(self.path + path, method, body)
        self.api.finish(self.path)

    def correct(self, kind, **fields):
        self.change("/corrections", "POST", {"kind": kind, **fields})

    def record(self, words, source=0, nth=0):
        records = self.api(f"{self.path}/records?source={source}")["items"]
        return [record for record in records if words in record["text"]][nth]

    def on_record(self, kind, words, source=0, nth=0, **fields):
        self.correct(kind, record=self.record(words, source, nth)["id"], **fields)

    def on_row(self, kind, words, source=0, **fields):
        self.correct(kind, row=self.record(words, source)["row"], **fields)

    def reread(self, words, source=0, nth=0, **values):
        record = self.record(words, source, nth)
        starts = {column: record["text"].rindex(value) for column, value in values.items()}
        spans = {column: [start, start + len(values[column])] for column, start in starts.items()}
        self.correct("reread", record=record["id"], spans=spans)


def shop(api, site):
    """Cards on two fetched pages, with badges, sale prices, a column of images and one of links."""
    site.page("/shop/2", pages.shop(pages.GOODS[7:]))
    url = site.page("/shop", pages.shop(pages.GOODS[:7], next_page="/shop/2"))
    examples = [
        [name, price, f"https://shop.example/photos/{pages.slug(name)}.jpg"]
        for name, price, *_ in (pages.GOODS[0], pages.GOODS[1], pages.GOODS[4])
    ]
    sources = [{"url": url, "max_pages": 5}]
    project = Project(
        api, name="shop", columns=["Name", "Price", "Photo"], examples=examples, sources=sources
    )
    project.change(f"/columns/{api(f'{project.path}/examples')['columns'][0]['id']}/link", "PUT")
    project.reread("Dunmore", Name="Dunmore Kneeling Pad", Price="$11.00")
    project.reread("Juniper", Name="Juniper Bulb Planter", Price="$12.30")
    project.on_record("accept", "Harrow")
    back = "https://shop.example/photos/fennel-twine-spool-back.jpg"
    project.on_record("address", "Fennel", column="Photo", value=back)
    project.on_record("reject", "Gift Card")
    project.on_row("override", "Kestrel", column="Price", value="$14.99")
    project.on_row("confirm", "Ivy")
    return project


def league(api, site):
    """An uploaded table, with cells that span rows and cells that hold only a symbol."""
    columns = ["District", "Club", "Grade", "Floodlights", "Wins"]
    project = Project(api, name="league", columns=columns, examples=[pages.CLUBS[i] for i in (0, 1, 4)])
    api.upload(f"{project.path}/sources/upload", "league.html", pages.league(pages.CLUBS).encode())
    api.finish(project.path)
    # Accepted as the release read it, with the grade "B" for "B-".
    project.on_record("accept", "Gilling")
    project.reread("Culver", District="Northmoor", Club="Culver Athletic", Grade="A-")
    project.reread("Farrow", Club="Farrow Albion")
    project.on_record("reject", "Hexley")
    project.on_row("override", "Gilling", column="Floodlights", value="✓")
    project.on_row("override", "Jessop", column="Wins", value="")
    project.on_row("confirm", "Irwin")
    return project


def books(api, site):
    """Three pasted lists that overlap, with rules and a key."""
    retitled = ("Das Glasboot", "A. Desrosiers", "1993")
    same_year = ("Low Tide", "Berit Amsel", "1982")
    rules = [
        "Year is a year",
        'soft 2.5 on "Club": Author comes before Title',
        "soft: Title has at most 6 words",
    ]
    texts = {
        "Reading list": pages.reading_list(pages.BOOKS[:9]),
        "Club notes": pages.club_notes([*pages.BOOKS[:4], retitled, *pages.BOOKS[5:11], pages.BOOKS[7]]),
        "Timeline": pages.timeline([*pages.BOOKS[1:4], *pages.BOOKS[6:], same_year]),
    }
    project = Project(
        api,
        name="books",
        columns=["Title", "Author", "Year"],
        examples=pages.BOOKS[:3],
        key=["Title"],
        rules="\n".join(rules),
        sources=[{"name": name, "text": text} for name, text in texts.items()],
    )
    project.reread("Viaduct", source=2, Title="Under the Viaduct", Author="Greta Solano", Year="1958")
    project.on_record("accept", "North, and")
    project.on_record("reject", "Seven Quiet", source=1, nth=1)
    project.correct(
        "join", row=project.record("Glass Ferry")["row"], other=project.record("Glasboot", 1)["row"]
    )
    project.on_row("confirm", "Glass Ferry")
    project.on_record("separate", "Harbour Lights", source=2)
    project.on_row("override", "Lanterns", column="Year", value="1953")
    project.on_row("example", "Paper Herons", source=1)
    project.correct("override", row=project.record("Low Tide", 2, nth=-1)["row"], column="Year", value="1983")
    return project


def walks(api, site):
    """A list in sections, of which one is unwanted, and a second list that is wanted."""
    examples = [*pages.WALKS["Coast"][:2], pages.WALKS["Hills"][0]]
    sources = [{"name": "Walks", "text": pages.walks()}]
    settings = {"method": "clique", "cliques": "unigrams", "strength": 2.0}
    project = Project(
        api, name="walks", columns=["Walk", "Length"], examples=examples, sources=sources, **settings
    )
    project.correct("exclude", source=0, region="Closed this year")
    project.correct("include", source=0, region="Bluebell Hollow (7 km)")
    project.reread("Otter", Walk="Otter Bridge", Length="10 km")
    project.on_row("confirm", "Chapel Lane")
    return project
