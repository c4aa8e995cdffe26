import json

import pytest

from extraction.pages import rebuilding
from tests.support.novels import COLUMNS, NOVELS, as_list, as_table
from tests.support.page_tab import readings_in, text_at, wanted_in
from tests.support.pages import grid


@pytest.fixture
def send(client, view):
    """Marks rows of values on the first page, each from where the row's first value stands."""

    def send(project, route, columns, rows, **options):
        text = text_at(view(project, "page/"), 0, 10**6)

        def mark(value, row):
            start = text.index(value, text.index(next(filter(None, row))))
            return {"value": value, "start": start, "end": start + len(value)}

        examples = [[v if isinstance(v, dict) else mark(v, row) if v else None for v in row] for row in rows]
        marks = json.dumps({"columns": columns, "examples": examples, **options})
        return client.post(f"/projects/{project.pk}/page/{route}/?source=0", {"marks": marks}).json()

    return send


@pytest.fixture
def unmarked(create, site, work):
    def unmarked(html):
        project = create([site.page("/list", html)], columns=[], examples=[], mark="1", name="")
        work()
        return project

    return unmarked


def examples_of(project):
    columns = list(project.columns.all())
    cells = [[example.cells[str(column.pk)] for column in columns] for example in project.examples.all()]
    return [[column.name for column in columns], *cells]


def test_each_value_is_placed_where_its_page_has_it(project, view):
    for source, novels in enumerate((NOVELS[:6], NOVELS[1:])):
        shown = view(project, f"page/?source={source}")
        records = [record["cells"] for record in readings_in(shown)["records"] if not record["rejection"]]
        assert [
            [text_at(shown, own[c]["start"], own[c]["end"]) for c in COLUMNS] for own in records
        ] == novels


def test_a_preview_stores_nothing_and_saving_makes_the_table(rows, send, site, unmarked, work):
    project = unmarked(as_list(NOVELS))
    preview = send(project, "preview", COLUMNS, NOVELS[1:3])
    assert [[record["cells"][c]["value"] for c in COLUMNS] for record in preview["records"]] == NOVELS
    assert (project.columns.count(), project.runs.count()) == (0, 1)
    assert send(project, "examples", COLUMNS, [*NOVELS[1:3], ["", "", ""]]) == {}
    work()
    project.refresh_from_db()
    assert (project.name, rows(project), site.paths.count("/list")) == ("Title, Author, Year", NOVELS, 1)


def test_a_marked_column_joins_the_others_or_replaces_them(create, rows, send, site, work):
    project = create([site.page("/list", as_list(NOVELS))], COLUMNS[:2], [row[:2] for row in NOVELS[:2]])
    work()
    title = project.columns.first().pk
    send(project, "examples", COLUMNS, [NOVELS[1]])
    work()
    assert examples_of(project) == [COLUMNS, [*NOVELS[0][:2], ""], NOVELS[1]]
    assert rows(project) == NOVELS
    send(project, "examples", COLUMNS, [["Kim", "", "1901"]], replaces=True)
    assert examples_of(project) == [["Title", "Year"], ["Kim", "1901"]]
    assert project.columns.first().pk == title


def test_the_place_that_was_marked_holds_where_the_text_stands_twice(rows, send, unmarked, view, work):
    prices = [[title, year, year if title == "Kim" else str(int(year) + 7)] for title, _, year in NOVELS]
    project = unmarked(grid(prices))
    second = text_at(view(project, "page/"), 0, 10**6).rindex("1901")
    send(
        project,
        "examples",
        ["Title", "Last"],
        [["Kim", {"value": "1901", "start": second, "end": second + 4}]],
    )
    work()
    assert rows(project) == [[title, last] for title, _, last in prices]


@pytest.mark.parametrize(
    ("columns", "marked", "cause"),
    [
        (["Title"], [], "Mark a value first"),
        (["Title"], [["Emma", "Jane Austen"]], "cannot be read"),
        (["Title"], [[{"value": "Emma", "start": -1, "end": 4}]], "cannot be read"),
        (["Title", "title"], [["Emma", "Jane Austen"]], "title"),
        (["Title"], [[{"value": "Emma " * 1000}]], "characters"),
    ],
)
def test_marks_that_make_no_examples_are_refused(cause, columns, marked, send, unmarked):
    project = unmarked(as_list(NOVELS))
    assert cause in send(project, "examples", columns, marked)["error"]
    assert project.runs.count() == 1


def test_a_long_page_opens_at_the_part_that_has_the_cell(evidence, monkeypatch, project, view):
    monkeypatch.setattr(rebuilding, "PART_LENGTH", 100)
    panel = evidence(project, view(project).find("bdi", string="Beloved").find_parent("td"))
    shown = view(project, panel.find("a", string="On the page")["href"])
    assert (wanted_in(shown), shown.find("a", string="Next")) == ("Beloved", None)
    earlier = view(project, shown.find("a", string="Previous")["href"])
    assert "Part 2 of 3" in earlier.text
    assert "Beloved" not in earlier.select_one("#rebuilt").text


@pytest.mark.parametrize("query", ["source=9", "part=99", "start=x", "record=%00", "data=1", "page=0"])
def test_an_odd_address_still_shows_a_page(project, query, view):
    assert "Emma" in view(project, f"page/?{query}").select_one("#rebuilt").text


@pytest.mark.parametrize("query", ["page=2", "item=/etc/passwd", "item=http://elsewhere.test/"])
def test_a_page_that_is_not_stored_is_not_found(client, project, query):
    assert client.get(f"/projects/{project.pk}/page/?{query}").status_code == 404


def test_a_failed_source_says_why(create, site, view, work):
    project = create([site.page("/list", as_list(NOVELS)), site.page("/closed", status=403)])
    assert "once a run has read it" in view(project, "page/").text
    work()
    assert "403" in view(project, "page/?source=1").select_one(".empty").text


def test_a_page_that_was_pasted_in_part_can_be_pasted_again(client, create, rows, view, work):
    project = create(paste=as_table(NOVELS[:5]))
    work()
    form = view(project, "sources/").find("summary", string="Paste it again").find_next("form")
    assert client.post(form["action"], {form.textarea["name"]: as_table(NOVELS)}).json() == {}
    work()
    assert rows(project) == NOVELS


def test_replacing_the_columns_asks_before_it_drops_a_correction(client, project, send):
    row = client.get(f"/api/projects/{project.pk}/rows").json()["items"][0]["id"]
    typed = {"act": "override", "row": row, "column": project.columns.last().pk, "value": "1816"}
    client.post(f"/projects/{project.pk}/correct/", typed)
    answer = send(project, "examples", COLUMNS, [["Kim", "", ""]], replaces=True)
    assert "This would drop 1 correction" in answer["conflict"]
    assert project.columns.count() == 3
