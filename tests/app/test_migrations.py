"""Stored data opens in this version."""

from django.core.management import call_command

from tests.support.shop import PRODUCTS, as_catalogue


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
