"""What a rendered page holds. Each test starts a real Chromium."""

import asyncio
import os
import sys
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup

from extraction.errors import SourceError
from extraction.fetch import BlockedError, BusyError, Fetcher, browser_problem, shortfall_of
from extraction.fetch.chromium import find_chromium

pytestmark = pytest.mark.usefixtures("chromium")

SHELL = """<!doctype html><title>Books</title><ul></ul><script>
const add = text => document.querySelector("ul").insertAdjacentHTML("beforeend", `<li>${text}</li>`);
const load = (...request) => fetch(...request).then(answer => answer.text()).then(add);
</script>"""


def shell(script):
    return f'{SHELL}<script type="module">{script}</script>'


def items(snapshot):
    return [item.get_text() for item in BeautifulSoup(snapshot.body.decode(), "lxml").select("li")]


def test_a_list_is_built_by_scripts_from_data_with_cookies(site, policy):
    site.page("/app/more.js", 'export default "Émma"', content_type="text/javascript; charset=utf-8")
    site.page("/style.css", ".sold { display: none }", content_type="text/css")
    site.page("/worker.js", 'postMessage("Walden")', content_type="text/javascript")
    site.redirect("/moved", site.page("/get", "Kim", headers={"Set-Cookie": "second=2"}))
    site.page("/post", "Ulysses")
    script = """
        add((await import("./more.js")).default);
        await load("/moved");
        await load("/post", {method: "POST", body: "página=2", headers: {"X-Token": "t"}});
        add(await new Promise(done => new Worker("/worker.js").onmessage = event => done(event.data)));
        add(location.hash);
        document.body.insertAdjacentHTML("beforeend", `<li class=sold>Sold</li><p id=host>Beloved</p>
            <img src="/cover.png" onerror="this.src = '/none.png'"><video src="/film.mp4"></video>`);
        host.attachShadow({mode: "open"}).innerHTML = "<li><slot></slot></li>";
    """
    body = shell(script) + '<link rel="stylesheet" href="/style.css">'
    final = site.page("/app/", body, headers={"Set-Cookie": "first=1; Path=/", "ETag": '"1"'})
    url = site.redirect("/", final) + "#novels"

    snapshot = Fetcher(policy).render(url)

    assert items(snapshot) == ["Émma", "Kim", "Ulysses", "Walden", "#novels", "Beloved"]
    assert (snapshot.name, snapshot.url, snapshot.is_rendered, snapshot.etag) == (url, final, True, "")
    assert b'src="/cover.png"' in snapshot.body
    assert b"<script" not in snapshot.body
    assert not {"/cover.png", "/film.mp4", "/favicon.ico"} & set(site.paths)
    posted = site.requests[site.paths.index("/post")]
    assert (posted.method, posted.body.decode(), posted.headers["X-Token"]) == ("POST", "página=2", "t")
    assert posted.headers["Cookie"] == "first=1; second=2"
    assert all(request.headers["User-Agent"].startswith("WebExtract/") for request in site.requests)
    with pytest.raises(RuntimeError, match="no running event loop"):
        asyncio.get_running_loop()


def test_another_sites_data_is_read_only_where_it_allows_that(site, policy):
    cors = {"Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "*"}
    site.page("/open", "Emma", headers=cors)
    site.page("/closed", "Secret")
    script = f"""
        await load("{site.url("/open", "api.test")}", {{method: "POST", headers: {{"X-Key": "k"}}}});
        await load("{site.url("/closed", "api.test")}").catch(() => add("refused"));
    """
    assert items(Fetcher(policy).render(site.page("/", shell(script)))) == ["Emma", "refused"]


def test_a_list_without_end_is_scrolled_a_bounded_number_of_times(site, policy, monkeypatch):
    monkeypatch.setattr("extraction.fetch.rendering.advance.SCROLLS_PER_PAGE", 2)
    site.page("/more", '<div style="height: 3000px"><b>Em</b><b>m</b><b>a</b></div>')
    script = """
        await load("/more");
        const end = document.body.appendChild(document.createElement("hr"));
        new IntersectionObserver(([seen]) => seen.isIntersecting && load("/more")).observe(end);
    """
    assert items(Fetcher(policy).render(site.page("/", shell(script)))) == ["Emma"] * 3


def test_a_render_after_a_fetch_needs_no_second_turn_and_follows_a_scripts_redirect(site, policy):
    site.page("/robots.txt", "User-agent: *\nCrawl-delay: 600\n")
    final = site.page("/books", shell('add("Emma")'))
    fetcher, url = Fetcher(policy), site.page("/", '<script>location = "/books"</script>')
    fetcher.fetch(url)
    snapshot = fetcher.render(url)
    assert (items(snapshot), snapshot.url) == (["Emma"], final)
    assert site.paths == ["/robots.txt", "/", "/books"]


def test_a_challenge_is_never_run(site, policy):
    url = site.page("/", '<p>Checking your browser</p><script>fetch("/solved")</script>')
    with pytest.raises(BlockedError):
        Fetcher(policy).render(url)
    assert "/solved" not in site.paths


def test_data_that_robots_txt_forbids_is_not_fetched_and_is_named_as_the_cause(site, policy):
    site.page("/robots.txt", "User-agent: *\nDisallow: /api\n")
    with pytest.raises(SourceError, match=r"could not load its list.*robots\.txt"):
        Fetcher(policy).render(site.page("/", shell('load("/api")')))
    assert "/api" not in site.paths


def test_a_long_429_to_a_script_ends_the_render_and_holds_the_host(site, policy):
    site.page("/api", status=429, headers={"Retry-After": 600})
    with pytest.raises(BusyError, match="429"):
        Fetcher(policy).render(site.page("/", shell('for (;;) await load("/api")')))
    assert site.paths.count("/api") == 1
    assert policy.pacer.reserve("127.0.0.1", 0, 0) > 500


@pytest.mark.parametrize(
    ("script", "limit", "cause"),
    [
        ('for (;;) await load("/data")', {"max_requests": 5}, "over 5 requests"),
        ('for (;;) await load("/data")', {"max_total_bytes": 10_000}, r"over 0\.01 MB in all"),
        ('load("/data")', {"max_bytes": 1_000}, r"a file of over 0\.001 MB"),
        ("location.reload()", {"max_redirects": 2}, "redirects over 2 times"),
        ('add("x ".repeat(100_000))', {"max_bytes": 100_000}, "too large"),
    ],
    ids=["requests", "total", "one answer", "reloads", "document"],
)
def test_a_page_past_a_limit_is_refused(site, policy, script, limit, cause):
    site.page("/data", "x" * 2_000)
    with pytest.raises(SourceError, match=cause):
        Fetcher(replace(policy, **limit)).render(site.page("/", shell(script)))
    assert site.paths.count("/data") <= 5


def test_a_script_that_spins_is_ended_with_its_browser(site, policy, tmp_path, monkeypatch):
    launcher = tmp_path / "chromium"
    launcher.write_text(f'#!/bin/sh\necho $$ > "{tmp_path}/pid"\nexec "{find_chromium()}" "$@"\n')
    launcher.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(SourceError, match="did not finish in 3 seconds"):
        Fetcher(replace(policy, render_deadline=3)).render(site.page("/", shell("for (;;);")))
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_what_is_missing_is_named_before_any_request(site, policy, monkeypatch, tmp_path):
    monkeypatch.setattr("extraction.fetch.chromium.find_spec", lambda name: None)
    assert f"install --python {sys.executable} playwright" in browser_problem()
    assert "Chromium" not in browser_problem()
    monkeypatch.setattr("extraction.fetch.chromium.find_chromium", lambda: "")
    with pytest.raises(SourceError, match=r"Playwright .* and Chromium"):
        Fetcher(policy).render(site.url())
    assert site.requests == []


@pytest.mark.parametrize("host", ["127.0.0.1", "api.test"])
def test_a_short_429_to_a_script_is_waited_out(site, policy, host):
    cors = {"Access-Control-Allow-Origin": "*"}
    site.sequence("/api", {"status": 429, "headers": {"Retry-After": 2}}, {"body": "Emma", "headers": cors})
    url = site.page("/", shell(f'load("{site.url("/api", host)}")'))
    assert items(Fetcher(policy).render(url)) == ["Emma"]
    first, second = (request.time for request in site.requests if request.path == "/api")
    assert second - first >= 2


def test_a_lasting_429_to_a_script_is_a_block(site, policy):
    site.page("/api", status=429)
    with pytest.raises(BlockedError, match="keeps answering 429"):
        Fetcher(policy).render(site.page("/", shell('load("/api")')))
    assert site.paths.count("/api") == 3


def test_a_refused_list_is_named_although_other_data_came(site, policy):
    site.page("/config", "{}")
    site.page("/api", status=403)
    menu = f"<nav>{'<a href=/>Home</a>' * 20}</nav>"
    url = site.page("/", shell('await fetch("/config"); await fetch("/api")') + menu)
    with pytest.raises(SourceError, match=r"could not load its list.*blocks this program.*403"):
        Fetcher(policy).render(url)


def test_a_failed_request_that_is_made_good_is_forgotten(site, policy):
    site.sequence("/api", {"status": 500}, {"body": "Emma"})
    snapshot = Fetcher(policy).render(site.page("/", shell('await fetch("/api"); load("/api")')))
    assert (items(snapshot), shortfall_of(snapshot).requests) == (["Emma"], set())


def test_a_cut_connection_to_another_hosts_later_batch_fails_a_refresh(site, policy):
    for path in ("/api/0", "/api/1"):
        site.page(path, "Emma", headers={"Access-Control-Allow-Origin": "*"})
    url = site.page("/", shell(f'for (const n of [0, 1]) await load("{site.url("/api/", "api.test")}" + n)'))
    whole = Fetcher(policy).render(url)
    site.route("/api/1", lambda handler: None)
    with pytest.raises(SourceError, match=r"all of its list.*connection was cut"):
        Fetcher(policy).render(url, whole)


def test_a_batch_that_never_comes_fails_a_refresh(site, policy, monkeypatch):
    monkeypatch.setattr("extraction.fetch.rendering.outcomes.STALLED_SECONDS", 1)
    monkeypatch.setattr("extraction.fetch.rendering.visit._WAITING_SHARE", 0.1)
    for path in ("/api/0", "/api/1"):
        site.page(path, "Emma")
    url = site.page("/", shell('for (const n of [0, 1]) await load("/api/" + n)'))
    whole = Fetcher(policy).render(url)
    site.route("/api/1", lambda handler: site.closing.wait())
    with pytest.raises(SourceError, match=r"all of its list.*did not answer in time"):
        Fetcher(policy).render(url, whole)


@pytest.mark.parametrize(("location", "shown"), [("/app#/new", "#/new"), ("/app", "#/asked")])
def test_the_scripts_see_the_fragment_of_a_redirect(site, policy, chromium, location, shown):
    site.page("/app", "<p id=place></p><script>place.textContent = `At ${location.hash}`</script>")

    assert f"At {shown}".encode() in Fetcher(policy).render(site.redirect("/", location) + "#/asked").body


def test_a_rendered_link_keeps_the_encoding_of_its_query(site, policy, chromium):
    body = '<p><a href="/find?q=本">Link</a><script></script>'.encode("shift_jis")
    url = site.page("/", body, content_type="text/html; charset=shift_jis")

    assert b"/find?q=%96{" in Fetcher(policy).render(url).body


def test_chrome_is_found_where_windows_keeps_it(monkeypatch, tmp_path):
    (program := tmp_path / "Google/Chrome/Application/chrome.exe").parent.mkdir(parents=True)
    program.touch(0o755)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))

    assert find_chromium() == str(program)


def test_the_advice_fits_the_installer_of_this_environment(monkeypatch, tmp_path):
    monkeypatch.setattr("extraction.fetch.chromium.find_spec", lambda name: name == "pip")
    assert f"{sys.executable} -m pip install playwright" in browser_problem()
    (environment := tmp_path / "webextract").mkdir()
    (environment / "pipx_metadata.json").touch()
    monkeypatch.setattr(sys, "prefix", str(environment))
    assert "pipx inject webextract playwright" in browser_problem()
