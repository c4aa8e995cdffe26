"""What an operator does, by the real commands."""

import subprocess
import sys
from contextlib import nullcontext
from http.client import HTTPConnection

import pytest

from tests.support.novels import COLUMNS, NOVELS, form_fields, serve_both
from tests.support.processes import environment, free_port, postgresql_server, wait_for, webextract_server
from tests.support.visitor import Visitor

SECRET = {"WEBEXTRACT_SECRET_KEY": "0123456789abcdef" * 4}
PASSWORD = "quince ladder 41"
TABLE = [COLUMNS, *NOVELS]


def command(env, *arguments, status=0, module="webextract", **options):
    words = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(words, env=env, capture_output=True, text=True, **options)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("kind", ["SQLite", "PostgreSQL"])
def test_a_backup_of_a_running_server_is_restored_elsewhere(site, data_dir, tmp_path, kind):
    def database():
        return postgresql_server() if kind == "PostgreSQL" else nullcontext("")

    file = tmp_path / "backup"
    with (
        database() as url,
        webextract_server(env := environment(data_dir, WEBEXTRACT_DATABASE_URL=url)) as old,
    ):
        visitor = Visitor(old.url)
        project = visitor.post("/projects/new/", form_fields(serve_both(site)))
        assert visitor.finished_table(project) == TABLE
        command(env, "backup", file)
        assert "in use" in command(env, "restore", file, status=1)
    with database() as url:
        env = environment(tmp_path / "new", WEBEXTRACT_DATABASE_URL=url)
        assert "is no backup" in command(env, "restore", __file__, status=1)
        command(env, "restore", file)
        with webextract_server(env) as new:
            visitor = Visitor(new.url)
            assert visitor.finished_table(project) == TABLE
            assert visitor.finished_table(visitor.post(project + "duplicate/")) == TABLE


def test_an_embedded_installations_projects_move_to_a_server(site, data_dir, tmp_path):
    with webextract_server(env := environment(data_dir)) as laptop:
        visitor = Visitor(laptop.url)
        visitor.finished_table(visitor.post("/projects/new/", form_fields(serve_both(site))))
    command(env, "export-projects", tmp_path / "files")
    site.routes.clear()
    with postgresql_server() as database:
        url = f"http://127.0.0.1:{free_port()}"
        env = environment(tmp_path, WEBEXTRACT_DATABASE_URL=database, WEBEXTRACT_URL=url, **SECRET)
        assert "too short" in command(env, "user", "ada", input="short", status=1)
        command(env, "user", "ada", input=PASSWORD)
        assert "--owner" in command(env, "import-projects", tmp_path / "files", status=1)
        (empty := tmp_path / "empty").mkdir()
        assert "holds no .webextract" in command(env, "import-projects", "--owner", "ada", empty, status=1)
        command(env, "import-projects", "--owner", "Ada", tmp_path / "files")
        with webextract_server(env) as server:
            visitor = Visitor(server.url)
            visitor.sign_in("ada", PASSWORD)
            assert visitor.finished_table("/projects/1/") == TABLE


def test_djangos_deployment_checks_pass_with_none_silenced(tmp_path):
    env = environment(tmp_path, WEBEXTRACT_URL="https://extract.test", **SECRET)
    check = ("check", "--deploy", "--fail-level=WARNING", "--settings=webextract.settings")
    assert "no issues (0 silenced)" in command(env, *check, module="django")


def test_accounts_need_a_secret(tmp_path):
    env = environment(tmp_path, WEBEXTRACT_URL="https://extract.test")
    assert "WEBEXTRACT_SECRET_KEY cannot be used" in command(env, "--port", "0", status=1)


def test_behind_a_proxy_it_insists_on_tls_and_on_its_own_name(data_dir):
    with webextract_server(environment(data_dir, WEBEXTRACT_URL="https://extract.test", **SECRET)) as server:

        def get(path, scheme="https", host="extract.test"):
            connection = HTTPConnection(server.url.removeprefix("http://"))
            connection.request("GET", path, headers={"Host": host, "X-Forwarded-Proto": scheme})
            return connection.getresponse()

        assert get("/", "http").headers["Location"] == "https://extract.test/"
        assert "Secure" in get("/sign-in/").headers["Set-Cookie"]
        assert get("/sign-in/").headers["Strict-Transport-Security"]
        assert get("/sign-in/", host="other.test").status == 400
        assert get("/health?only=database", "http", "web:8000").status == 200


def with_endless_training(data_dir, **variables):
    """Makes one project's training endless, in the worker's own process."""
    (data_dir / "sitecustomize.py").write_text(
        "import sys\n"
        "if 'webextract.jobs.supervisor' in sys.orig_argv:\n"
        "    import extraction.saved.cache as p\n"
        "    train = p.train\n"
        f"    spin = lambda: open({str(data_dir / 'training')!r}, 'w') and all(iter(lambda: 1, 0))\n"
        "    p.train = lambda x, y: spin() if 'Endless' in x.examples.columns else train(x, y)\n"
    )
    return environment(data_dir, WEBEXTRACT_LEASE_SECONDS="6", **variables) | {"PYTHONPATH": str(data_dir)}


def test_a_cancelled_job_frees_the_worker_before_its_next_stage(site, data_dir):
    with webextract_server(with_endless_training(data_dir)) as server:
        visitor, urls = Visitor(server.url), serve_both(site)
        endless = visitor.post("/projects/new/", form_fields(urls, ["Endless", "Author", "Year"]))
        wait_for((data_dir / "training").exists, "training")
        visitor.post(endless + "cancel/")
        assert visitor.finished_table(visitor.post("/projects/new/", form_fields(urls))) == TABLE


def test_a_job_past_its_time_fails_by_name_and_frees_the_worker(site, data_dir):
    with webextract_server(with_endless_training(data_dir, WEBEXTRACT_JOB_SECONDS="6")) as server:
        visitor, urls = Visitor(server.url), serve_both(site)
        endless = visitor.post("/projects/new/", form_fields(urls, ["Endless", "Author", "Year"]))
        wait_for(lambda: b"over 6 seconds, which is the limit" in visitor.get(endless), "the limit")
        assert visitor.finished_table(visitor.post("/projects/new/", form_fields(urls))) == TABLE
