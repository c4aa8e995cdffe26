"""A correction's table is made of the last one where it can be. It must be the table that is made anew."""

import pytest

from webextract.jobs import cache
from webextract.projects import results
from webextract.projects.models import Cell, Project, Record, Row, Run
from webextract.projects.runs import last_table

CORRECTIONS = {
    "override": lambda row, record: {"row": row, "column": "Year", "value": "1900"},
    "confirm": lambda row, record: {"row": row},
    "reject": lambda row, record: {"record": record},
    "separate": lambda row, record: {"record": record},
    "reread": lambda row, record: {"record": record, "spans": {"Title": [0, 4]}},
}


def stored(run):
    def fields(objects, *ids):
        names = [f.attname for f in objects.model._meta.fields if f.attname not in ("id", *ids)]
        return list(objects.values(*names, *(f"{name.removesuffix('_id')}__position" for name in ids)))

    return (
        list(run.rows.values(*(f.attname for f in Row._meta.fields if f.name not in ("id", "run")))),
        fields(Cell.objects.filter(row__run=run).order_by("row__position", "column_id"), "row_id"),
        fields(Record.objects.filter(source__run=run).order_by("source", "position"), "row_id", "source_id"),
        {name: value for name, value in run.changes.items() if name != "beside"},
        (run.changes["beside"] or {}).get("total"),
    )


@pytest.fixture
def correct(api, path, work):
    def correct(kind, position):
        row = api("GET", f"{path}/rows")["items"][position]["id"]
        record = api("GET", f"{path}/rows/{row}")["records"][0]["id"]
        api("POST", f"{path}/corrections", {"kind": kind, **CORRECTIONS[kind](row, record)}, 201)
        work()
        return last_table(Project.objects.get())

    return correct


@pytest.mark.parametrize("kind", CORRECTIONS)
def test_a_table_that_is_partly_copied_is_the_one_that_is_made_from_nothing(correct, kind):
    correct("override", 4)
    copied = correct(kind, 1)
    expected = stored(copied)

    Project.objects.get().corrections.order_by("pk").last().delete()
    Run.objects.filter(pk=copied.pk).delete()
    cache.clear()

    assert stored(correct(kind, 1)) == expected


def test_a_typed_value_stores_only_its_own_row_anew(correct, monkeypatch):
    made, new_row = [], results.new_row
    monkeypatch.setattr(results, "new_row", lambda run, at, *rest: made.append(at) or new_row(run, at, *rest))

    table = correct("override", 3)

    assert made == [3]
    assert table.rows.count() == 8
    assert table.changes["cells"] == 1
