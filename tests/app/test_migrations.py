"""Stored data opens in this version."""

from django.core.management import call_command

from tests.support.shop import PRODUCTS, as_catalogue
from webextract.projects.models import Cell, Row, RunSource


def test_a_project_from_before_refreshes_is_numbered_dated_and_refreshed(
    client, create_shop, refresh, site, work
):
    project = create_shop(site.page("/shop", as_catalogue(PRODUCTS)))
    client.post(f"/projects/{project.pk}/run/")
    work()
    call_command("migrate", "projects", "0004", verbosity=0)
    call_command("migrate", verbosity=0)
    source = project.sources.get()
    assert source.checked_at == source.snapshot.taken_at
    assert refresh(project).state == "unchanged"
    assert [run.number for run in project.runs.all()] == [3, 2, 1]


def test_a_stored_table_gets_the_types_that_a_run_would_give_it(client, market, work):
    cheapest = Cell.objects.get(value="9,99 €")
    said = {"act": "override", "row": cheapest.row_id, "column": cheapest.column_id, "value": "8,50 €"}
    assert client.post(f"/projects/{market.pk}/correct/", said).json() == {}
    work()

    def stored():
        runs, sources = market.runs.values("types"), RunSource.objects.order_by("pk").values("formats")
        rows = Row.objects.order_by("pk").values("has_unparsed", "search_text")
        return [list(each) for each in (runs, sources, rows, Cell.objects.order_by("pk").values())]

    call_command("migrate", "projects", "0017", verbosity=0)
    before = stored()
    Cell.objects.update(sort_key="")
    call_command("migrate", "projects", "0010", verbosity=0)
    call_command("migrate", verbosity=0)
    assert stored() == before
    assert Cell.objects.get(value="8,50 €").typed == "8.50"
