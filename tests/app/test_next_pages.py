"""Sources of several pages, and pages that scripts build."""

import io
import json
import zipfile
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from extraction.loading import following
from tests.support.novels import form_fields
from tests.support.page_tab import wanted_in
from tests.support.processes import find_program
from tests.support.shop import COLUMNS, EXAMPLES, PRODUCTS, as_catalogue, serve_catalogue, serve_scripted
from webextract.jobs import fetching
from webextract.jobs.models import Job
from webextract.jobs.sweeper import sweep
from webextract.projects.models import Project, Snapshot

MENU = "<nav><ul><li><a href='/'>Home</a><li><a href='/help'>Help</a></ul></nav>"


@pytest.fixture
def card(view):
    return lambda project: " ".join(view(project, "sources/").select_one("#source-0").text.split())


@pytest.fixture
def renew(client, work):
    def renew(project, **fields):
        answer = client.post(f"/projects/{project.pk}/renew/{project.sources.get().pk}/", fields).json()
        work()
        return answer

    return renew


def test_a_next_page_is_offered_and_followed_up_to_the_cap(card, create_shop, renew, rows, site, view):
    project = create_shop(serve_catalogue(site))
    assert "/shop/2" not in site.paths
    assert "goes on to a next page" in view(project).text
    renew(project, max_pages=2)
    assert rows(project) == PRODUCTS[:8]
    assert "2 pages read. That is the cap. This list goes on" in card(project)
    assert "goes on to a next page" in view(project).text
    renew(project, max_pages=10)
    assert rows(project) == PRODUCTS
    assert "3 pages read. No next page" in card(project)
    assert "goes on" not in card(project)
    assert Snapshot.objects.count() == 3


@pytest.mark.parametrize("after_last", ["/shop/1", "/round", "/again"])
def test_a_pager_that_loops_is_read_once(after_last, card, create_shop, rows, site):
    site.redirect("/round", "/shop/2")
    site.page("/again", as_catalogue(PRODUCTS[8:], "/more"))
    project = create_shop(serve_catalogue(site, after_last=after_last), max_pages=100)
    assert rows(project) == PRODUCTS
    assert "3 pages read. The next one repeats an earlier page." in card(project)


def test_a_later_page_that_fails_costs_only_the_rest_and_is_tried_again(
    card, client, create_shop, rows, site, view, work
):
    url = serve_catalogue(site)
    site.page("/shop/3", status=404)
    project = create_shop(url, max_pages=5)
    assert rows(project) == PRODUCTS[:8]
    assert "2 pages read. Page 3 failed. The site answered 404" in card(project)
    assert "was read only in part" in view(project).text
    serve_catalogue(site)
    client.post(f"/projects/{project.pk}/run/")
    work()
    assert rows(project) == PRODUCTS


@pytest.mark.parametrize("cap", ["0", "101", "many", ""])
def test_a_cap_out_of_range_is_refused(cap, create_shop, renew, site):
    project = create_shop(serve_catalogue(site))
    assert "from 1 to 100" in renew(project, max_pages=cap)["error"]
    assert project.runs.count() == 1


def test_the_form_refuses_a_cap_over_the_limit(client):
    response = client.post("/projects/new/", form_fields(["https://shop.test/"], max_pages=101))
    assert "Pages: Ensure this value is less than or equal to 100" in response.text


def test_evidence_and_exports_name_the_page(create_shop, evidence, rows, site, view):
    project = create_shop(serve_catalogue(site), max_pages=5)
    assert [row[-1] for row in rows(project, "?sources=1")] == [
        site.url(f"/shop/{1 + n // 4}") for n in range(12)
    ]
    panel = evidence(project, view(project).find("bdi", string="Brass lantern").find_parent("td"))
    assert panel.select_one("figcaption a")["href"] == site.url("/shop/3")
    stored = view(project, panel.find("a", string="On the page")["href"])
    assert wanted_in(stored) == "Brass lantern"
    assert "Page 3 of 3" in stored.text


def test_a_killed_job_goes_on_from_the_page_that_it_had_reached(
    client, create, monkeypatch, rows, site, work
):
    project = create([serve_catalogue(site)], COLUMNS, EXAMPLES, max_pages=5)

    def die_at_the_third(fetcher, url, **options):
        if url.endswith("/3"):
            raise SystemExit
        return following.read_url(fetcher, url, **options)

    with monkeypatch.context() as patch:
        patch.setattr(fetching, "read_url", die_at_the_third)
        with pytest.raises(SystemExit):
            work()
    assert "Page 3 of up to 5" in client.get(f"/projects/{project.pk}/progress/").text
    Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    sweep()
    work()
    assert rows(project) == PRODUCTS
    assert [path for path in site.paths if "shop" in path] == ["/shop/1", "/shop/2", "/shop/3"]


def test_a_duplicate_and_a_project_file_carry_the_pages(card, client, create_shop, rows, site, work):
    project = create_shop(serve_catalogue(site, after_last="/shop/1"), max_pages=7)
    site.requests.clear()
    client.post(f"/projects/{project.pk}/duplicate/")
    file = client.get(f"/projects/{project.pk}/export/").getvalue()
    client.post("/projects/import/", {"file": SimpleUploadedFile("shop.webextract", file)})
    work()
    assert Project.objects.count() == 3
    for copy in Project.objects.all():
        assert rows(copy, "?sources=1") == rows(project, "?sources=1")
        assert card(copy) == card(project)
        assert copy.sources.get().max_pages == 7
    assert site.requests == []


def test_a_project_file_of_version_1_is_read(client, rows, work):
    snapshot = {"content_type": "text/html", "url": "https://shop.test/", "taken_at": "2026-01-01T00:00:00Z"}
    project = {
        "name": "Shop",
        "columns": [{"name": name} for name in COLUMNS],
        "examples": EXAMPLES,
        "sources": [{"kind": "url", "name": "https://shop.test/", "snapshot": snapshot}],
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "project.json", json.dumps({"format": "webextract-project", "version": 1, "project": project})
        )
        archive.writestr("snapshots/0", as_catalogue(PRODUCTS, "/2"))
    client.post("/projects/import/", {"file": SimpleUploadedFile("shop.webextract", file.getvalue())})
    work()
    assert rows(Project.objects.get()) == PRODUCTS
    assert Project.objects.get().runs.get().sources.get().next_url == "https://shop.test/2"


def test_a_shell_is_rendered_and_rendered_again_at_a_refresh(card, create_shop, refresh, rows, site):
    find_program("chromium", "chromium-browser", "google-chrome")
    project = create_shop(serve_scripted(site))
    assert rows(project) == PRODUCTS
    assert "rendered in a browser" in card(project)
    serve_scripted(site, PRODUCTS[:-1])
    assert refresh(project).changes["removed"] == 1


def test_the_switch_renders_a_page_that_does_not_look_like_a_shell(card, create_shop, renew, rows, site):
    find_program("chromium", "chromium-browser", "google-chrome")
    about = "<p>We have sold things for the kitchen and the house since the days of the canal." * 30
    project = create_shop(
        serve_scripted(site, frame=f'<div id="root">{as_catalogue(PRODUCTS[:5])}</div>{about}')
    )
    assert rows(project) == PRODUCTS[:5]
    assert "rendered in a browser" not in card(project)
    renew(project, always_render=["0", "1"])
    assert rows(project) == PRODUCTS
    assert "rendered in a browser" in card(project)


@pytest.mark.parametrize("menu", ["", MENU])
def test_without_a_browser_a_shell_says_how_to_get_one_and_can_be_pasted(
    card, create_shop, menu, monkeypatch, renew, rows, site
):
    monkeypatch.setenv("PATH", "")
    project = create_shop(serve_scripted(site, frame=f'{menu}<div id="root"></div>'))
    assert "install Chromium" in project.runs.get().sources.get().error
    assert "Paste the page" in card(project)
    renew(project, paste=as_catalogue(PRODUCTS))
    assert rows(project) == PRODUCTS


def serve_feed(site, products=PRODUCTS):
    """A list that grows by a batch at each scroll, and asks who is signed in."""
    find_program("chromium", "chromium-browser", "google-chrome")
    for batch in range(2):
        items = as_catalogue(products[batch * 6 : batch * 6 + 6]).partition("<ul>")[2].removesuffix("</ul>")
        site.page(f"/api/{batch}", items)
    script = """
        fetch("/api/me");
        let asked = 0;
        onscroll = async () => {
          const answer = asked < 2 && await fetch(`/api/${asked++}`);
          if (answer.ok) list.insertAdjacentHTML("beforeend", await answer.text());
        };
        onscroll();
    """
    return site.page(
        "/feed", f"<style>li {{height: 300px}}</style><ul id=list></ul><script>{script}</script>"
    )


def test_a_batch_that_fails_at_a_refresh_keeps_the_last_good_copy(create_shop, refresh, rows, site):
    project = create_shop(serve_feed(site))
    site.page("/api/1", status=500)
    refresh(project)
    assert rows(project) == PRODUCTS
    assert "all of its list. The site answered 500" in project.sources.get().stale_cause


def test_a_batch_that_fails_at_the_first_fetch_is_told(create_shop, rows, site, view):
    url = serve_feed(site)
    site.page("/api/1", status=403)
    project = create_shop(url)
    assert rows(project) == PRODUCTS[:6]
    assert "the list may be cut short" in view(project).text


def test_a_request_that_fails_beside_a_whole_list_does_no_harm(create_shop, refresh, rows, site, view):
    project = create_shop(serve_feed(site))
    site.page("/api/me", status=403)
    refresh(project)
    assert not project.sources.get().stale_cause
    serve_feed(site, PRODUCTS[:7])
    refresh(project)
    assert rows(project) == PRODUCTS[:7]
    assert "cut short" not in view(project).text
