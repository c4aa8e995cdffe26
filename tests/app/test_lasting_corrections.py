"""What the user said stays said, and the pages say truly what became of it."""

import pytest
from bs4 import BeautifulSoup

from tests.support import shop
from tests.support.abridged import ABRIDGED, serve_abridged
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS, as_list, as_table
from tests.support.pages import BOOKS
from webextract.jobs.scheduling import cancel_run
from webextract.projects.runs import last_table

KIM = NOVELS[4]
TYPED = ["Kim", "Rudyard Kipling", "1900"]


def row(project, value):
    return last_table(project).rows.get(cells__value=value)


def column(project, name):
    return project.columns.get(name=name).pk


def span(project, record, name, text):
    return f"{column(project, name)}:{record.text.index(text)}:{record.text.index(text) + len(text)}"


@pytest.fixture
def send(client, work):
    def send(project, act, *, waits=True, **fields):
        answer = client.post(f"/projects/{project.pk}/correct/", {"act": act, "tab": "one", **fields})
        assert answer.json() == {}
        if waits:
            work()

    return send


@pytest.fixture
def typed(project, send):
    """A project in which Kim's year is typed."""
    send(project, "override", row=row(project, "Kim").pk, column=column(project, "Year"), value="1900")
    return project


@pytest.fixture
def badges(view):
    """Of each correction, the newest first."""
    return lambda project: [
        "".join(badge.text for badge in item.select(".badge"))
        for item in view(project, "corrections/").select(".corrections > li")
    ]


def test_only_a_new_reading_of_its_column_overrules_a_typed_value(badges, rows, send, typed, view):
    send(typed, "answer", record=row(typed, "Kim").records.first().pk)
    assert TYPED in rows(typed)
    record = row(typed, "Kim").records.last()
    marks = [span(typed, record, *pair) for pair in zip(COLUMNS, ["Kim", "Kipling", "1901"], strict=True)]
    send(typed, "answer", record=record.pk, span=marks)
    assert row(typed, "Kim").cells.get(column_id=column(typed, "Year")).value == "1900"
    assert badges(typed) == ["", "", ""]

    record = row(typed, "Kim").records.first()
    send(typed, "reread", record=record.pk, span=f"{column(typed, 'Year')}:0:0")
    assert [year for title, _, year in rows(typed) if title == "Kim"] == ["1901"]
    assert badges(typed) == ["", "", "", "Overruled"]
    assert [each.text for each in view(typed, "corrections/").select("del")] == ["Year: 1901", "Year: 1900"]
    assert "no longer in the table" not in view(typed).text


def test_vouching_before_the_table_has_caught_up_undoes_nothing(project, rows, send):
    kim, beloved = row(project, "Kim"), row(project, "Beloved").records.get()
    send(project, "override", row=kim.pk, column=column(project, "Year"), value="1900", waits=False)
    send(project, "answer", record=kim.records.first().pk, waits=False)
    send(project, "confirm", row=kim.pk, waits=False)
    send(project, "reread", record=beloved.pk, span=span(project, beloved, "Author", "Toni"), waits=False)
    send(project, "answer", record=beloved.pk)
    assert (rows(project)[4][2], rows(project)[7][1]) == ("1900", "Toni")


@pytest.mark.parametrize(
    ("names", "order", "fields"),
    [
        (["Year", "Title", "Author"], [2, 0, 1], {}),
        (["year", "title", "author"], [2, 0, 1], {"column_id": []}),
        (["Jahr", "Titel", "Autor"], [2, 0, 1], {}),
        (["Title", "Year", "Author"], [0, 1, 2], {}),
    ],
    ids=["pasted", "loaded", "translated", "names swapped"],
)
def test_a_typed_value_follows_its_column(edit, fields, names, order, rows, typed, work):
    examples = [[example[place] for place in order] for example in EXAMPLES]
    assert edit(typed, columns=names, examples=examples, **fields).status_code == 302
    work()
    assert [TYPED[place] for place in order] in rows(typed)


def test_an_edit_that_drops_corrections_waits_for_consent_to_just_those(edit, send, site, typed):
    def warning(**changes):
        return BeautifulSoup(edit(typed, **changes).text, "lxml").select_one("#verdict .notice")

    narrower = {"columns": COLUMNS[:2], "examples": [example[:2] for example in EXAMPLES]}
    notice = warning(**narrower)
    assert "drop 1 correction" in notice.text
    assert "Year: 1900" in notice.text
    send(typed, "confirm", row=row(typed, "Beloved").pk)
    notice = warning(**narrower, drop=notice.input["value"])
    assert "drop 2 corrections" in notice.text
    assert "drop 1 correction" in warning(urls=[site.url("/list")]).text
    assert (typed.columns.count(), typed.sources.count()) == (3, 2)
    assert edit(typed, **narrower, drop=notice.input["value"]).status_code == 302


def test_so_does_each_change_of_the_columns_from_the_table(client, create, send, site, work):
    project = create([shop.serve_cards(site)], [], [])
    work()

    def post(path, **fields):
        return client.post(f"/projects/{project.pk}/{path}", fields).json()

    first = project.columns.filter(pk__in=[each["id"] for each in last_table(project).text_columns]).first()
    assert post(f"columns/{first.pk}/link/") == post("section-column/") == {}
    work()
    link, section = project.columns.get(link_of=first), project.columns.get(is_section=True)
    send(project, "confirm", row=row(project, "Cedar chest").pk)
    before = list(project.columns.all())
    for path, fields in [
        (f"columns/{first.pk}/change/", {"act": "remove"}),
        (f"columns/{first.pk}/change/", {"act": "split", "separator": " "}),
        (f"columns/{link.pk}/link/", {"act": "remove"}),
        ("list/", {"number": 1}),
        ("section-column/", {"act": "remove"}),
    ]:
        question = BeautifulSoup(post(path, **fields)["conflict"], "lxml")
        assert "would drop 1 correction" in question.text
    assert list(project.columns.all()) == before
    assert post(f"columns/{first.pk}/change/", act="rename", name="Thing") == {}
    assert post(path, **fields, drop=question.button["value"].removeprefix("drop=")) == {}
    assert section not in project.columns.all()


def test_a_rejected_row_stays_out_whoever_lists_it(client, edit, project, rows, send, site, view, work):
    send(project, "reject", row=row(project, "Dracula").pk)
    others = [novel for novel in NOVELS if novel[0] != "Dracula"]
    respelled = [["DRACULA", "Stoker, Bram", "1897"], ["Dracula’s Guest", "Bram Stoker", "1914"]]
    third = site.page("/third", as_list([*others, *respelled]))
    edit(project, urls=[site.url("/list"), site.url("/table"), third])
    work()
    assert rows(project) == [*others, respelled[1]]
    assert "DRACULA" in view(project, "corrections/").text
    assert edit(project, urls=[third]).status_code == 302
    work()
    assert rows(project) == [*others, respelled[1]]
    client.post(f"/projects/{project.pk}/corrections/{project.corrections.get().pk}/undo/")
    work()
    assert rows(project) == [*others, *respelled]


def test_rejecting_a_record_or_a_double_spares_the_thing(edit, project, rows, send, site, work):
    send(project, "reject", record=row(project, "Dracula").records.first().pk)
    send(project, "separate", record=row(project, "Kim").records.first().pk)
    send(project, "reject", row=last_table(project).rows.filter(cells__value="Kim").first().pk)
    fields = {"urls": [site.url("/list"), site.page("/third", as_table(NOVELS))]}
    edit(project, **fields, drop=edit(project, **fields).context["form"].drop_warning["consent"])
    work()
    assert sorted(rows(project)) == sorted(NOVELS)


def test_what_was_said_of_a_row_stays_when_its_first_record_is_split_off(badges, rows, send, typed):
    send(typed, "confirm", row=row(typed, "Kim").pk)
    send(typed, "separate", record=row(typed, "Kim").records.order_by("source__position").first().pk)
    kims = last_table(typed).rows.filter(cells__value="Kim")
    assert [own for own in rows(typed) if own[0] == "Kim"] == [KIM, TYPED]
    assert [(each.source_positions, each.is_edited, each.is_confirmed) for each in kims] == [
        ([0], False, False),
        ([1], True, True),
    ]
    assert badges(typed) == ["", "", ""]


def test_a_typed_value_stays_when_its_first_record_leaves_the_page(refresh, rows, site, typed):
    site.page("/list", as_list([novel for novel in NOVELS[:6] if novel != KIM]))
    refresh(typed)
    assert TYPED in rows(typed)


def test_corrections_outlast_a_new_name_and_new_prices(badges, create_shop, refresh, rows, send, site):
    project = create_shop(shop.serve_cards(site))
    send(project, "promote", row=row(project, "Clay teapot").pk)
    send(
        project, "override", row=row(project, "Cedar chest").pk, column=column(project, "Maker"), value="Ours"
    )
    stock = [
        [name.replace("Cedar chest", "Linen box"), maker, f"1{price}"] for name, maker, price in shop.PRODUCTS
    ]
    shop.serve_cards(site, products=stock)
    refresh(project)
    assert ["Linen box", "Ours", "1140.00"] in rows(project)
    assert badges(project) == ["", ""]


def test_a_repeated_correction_is_stored_once_unless_another_came_between(client, project, send, work):
    kim, emma = row(project, "Kim").pk, row(project, "Emma").pk
    beloved = row(project, "Beloved").pk
    for fields in [{"row": beloved, "other": emma}, {"row": emma, "other": beloved}]:
        send(project, "join", **fields, waits=False)
    for year in ("1", "1", "2", "1"):
        send(project, "override", row=kim, column=column(project, "Year"), value=year, waits=False)
    send(project, "reject", row=kim)
    run = project.runs.first()
    send(project, "reject", row=kim, tab="two")
    assert [each.kind for each in project.corrections.all()] == ["join", *["override"] * 3, "reject"]
    assert project.runs.first() == run

    new = {"kind": "confirm", "row": row(project, "Dracula").pk}
    path = f"/api/projects/{project.pk}/corrections"
    assert (
        client.post(path, new, "application/json").json() == client.post(path, new, "application/json").json()
    )
    client.post(path, new | {"teaches": False}, "application/json")
    send(project, "confirm", row=new["row"], waits=False)
    assert [each.teaches for each in project.corrections.filter(kind="confirm")] == [False]


def test_an_example_that_was_edited_away_is_not_listed_as_in_force(badges, edit, project, send, work):
    send(project, "promote", row=row(project, "Beloved").pk)
    assert badges(project) == [""]
    edit(project)
    work()
    assert badges(project) == ["Overruled"]


def test_a_correction_says_what_else_it_changed_and_is_kept_to_its_record(
    client, create, refresh, rows, send, site, view, work
):
    def mended():
        return [title for title, _, _ in rows(project)[8:] if "abridged" not in title]

    def bar():
        return view(project, "sources/").select_one("#learning")

    project = create([serve_abridged(site)], examples=BOOKS[:3])
    work()
    record = row(project, ABRIDGED[1][0]).records.get()
    send(project, "reread", record=record.pk, span=span(project, record, "Title", BOOKS[9][0]))
    assert len(mended()) == len(ABRIDGED)
    assert bar().p.text.strip() == f"Learned. Also {len(ABRIDGED) - 1} other rows changed"

    # The switch is an input of the table, so a refresh that finds no new page still learns it.
    send(
        project,
        bar().select_one("#teaching")["value"],
        ids=bar().select_one("[name=ids]")["value"],
        waits=False,
    )
    cancel_run(project)
    assert refresh(project).state == "done"
    assert mended() == [BOOKS[9][0]]

    path = f"/api/projects/{project.pk}/corrections"
    (listed,) = client.get(path).json()["items"]
    assert listed["teaches"] is False
    assert client.patch(f"{path}/{listed['id']}", {"teaches": True}, "application/json").status_code == 202
    work()
    assert len(mended()) == len(ABRIDGED)
    client.delete(f"{path}/{listed['id']}")
    work()
    record = row(project, ABRIDGED[1][0]).records.get()
    new = {
        "kind": "reread",
        "record": record.pk,
        "spans": {"Title": [0, len(BOOKS[9][0])]},
        "teaches": False,
    }
    client.post(path, new, "application/json")
    work()
    assert mended() == [BOOKS[9][0]]
    assert (bar().b.text, bar().select_one("#teaching").text) == ("Kept to its record.", "Let it teach")

    send(project, "reject", row=row(project, BOOKS[5][0]).pk)
    assert bar().p.text.strip() == "Learned. 1 row removed"
    assert not bar().select("#teaching")
