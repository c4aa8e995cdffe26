"""What an operator does, by the real commands."""

import json
import subprocess
import sys
from contextlib import nullcontext
from http.client import HTTPConnection

import pytest

from tests.support.novels import COLUMNS, NOVELS, as_table, form_fields, serve_both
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
        streamed = subprocess.check_output([sys.executable, "-m", "webextract", "backup", "-"], env=env)
        assert streamed[:5] == file.read_bytes()[:5]
        assert "in use" in command(env, "restore", file, status=1)
    with database() as url:
        env = environment(tmp_path / "new", WEBEXTRACT_DATABASE_URL=url)
        assert "is no backup" in command(env, "restore", __file__, status=1)
        restore = [sys.executable, "-m", "webextract", "restore", "-"]
        assert subprocess.run(restore, env=env, input=streamed[:-9000], capture_output=True).returncode == 1
        subprocess.run(restore, env=env, input=streamed, check=True)
        with webextract_server(env) as new:
            visitor = Visitor(new.url)
            assert visitor.finished_table(project) == TABLE
            assert visitor.finished_table(visitor.post(project + "duplicate/")) == TABLE
    with database() as url:
        assert "Restored" in command(
            environment(tmp_path / "third", WEBEXTRACT_DATABASE_URL=url), "restore", file
        )


def test_an_embedded_installations_projects_move_to_a_server(site, data_dir, tmp_path):
    with webextract_server(env := environment(data_dir)) as laptop:
        visitor = Visitor(laptop.url)
        visitor.finished_table(project := visitor.post("/projects/new/", form_fields(serve_both(site))))
        visitor.post(f"{project}refresh/", {"act": "schedule", "schedule": "daily"})
        visitor.post(f"{project}feed/", {"act": "issue"})
    assert "Its feed stays behind" in command(env, "export-projects", tmp_path / "files")
    site.routes.clear()
    with postgresql_server() as database:
        url = f"http://127.0.0.1:{free_port()}"
        env = environment(tmp_path, WEBEXTRACT_DATABASE_URL=database, WEBEXTRACT_URL=url, **SECRET)
        assert "too short" in command(env, "user", "ada", input="short", status=1)
        command(env, "user", "ada", input=PASSWORD)
        assert "--owner" in command(env, "import-projects", tmp_path / "files", status=1)
        (empty := tmp_path / "empty").mkdir()
        assert "holds no .webextract" in command(env, "import-projects", "--owner", "ada", empty, status=1)
        said = command(env, "import-projects", "--owner", "Ada", tmp_path / "files")
        assert "Its daily refresh goes on here" in said
        with webextract_server(env) as server:
            visitor = Visitor(server.url)
            visitor.sign_in("ada", PASSWORD)
            assert visitor.finished_table("/projects/1/") == TABLE
            assert json.loads(visitor.get("/api/projects/1"))["next_refresh_at"]


def test_djangos_deployment_checks_pass_with_none_silenced(tmp_path):
    env = environment(tmp_path, WEBEXTRACT_URL="https://extract.test", **SECRET)
    check = ("check", "--deploy", "--fail-level=WARNING", "--settings=webextract.settings")
    assert "no issues (0 silenced)" in command(env, *check, module="django")


def test_accounts_need_a_secret(tmp_path):
    env = environment(tmp_path, WEBEXTRACT_URL="https://extract.test")
    assert "WEBEXTRACT_SECRET_KEY cannot be used" in command(env, "--port", "0", status=1)


def test_behind_a_proxy_it_insists_on_tls_and_on_its_own_name_and_tells_callers_apart(data_dir):
    env = environment(data_dir, WEBEXTRACT_URL="https://Bücher.test", WEBEXTRACT_USER_REQUESTS="2", **SECRET)
    with webextract_server(env) as server:

        def get(path, scheme="https", host="xn--bcher-kva.test", caller="203.0.113.1"):
            connection = HTTPConnection(server.url.removeprefix("http://"))
            headers = {"Host": host, "X-Forwarded-Proto": scheme, "X-Forwarded-For": caller}
            connection.request("GET", path, headers=headers)
            return connection.getresponse()

        assert get("/", "http").headers["Location"] == "https://xn--bcher-kva.test/"
        assert "Secure" in get("/sign-in/").headers["Set-Cookie"]
        assert get("/sign-in/").headers["Strict-Transport-Security"]
        assert get("/sign-in/", host="other.test").status == 400
        assert get("/health?only=database", "http", "web:8000").status == 200
        assert {get("/sign-in/", caller=f"::ffff:198.51.100.{n}").status for n in range(8)} == {200}
        spellings = ["::ffff:192.0.2.7", "192.0.2.7", "::ffff:c000:207"] * 2
        assert 429 in {get("/sign-in/", caller=caller).status for caller in spellings}


def test_a_table_that_needs_no_kernel_does_not_wait_for_them(site, data_dir):
    (data_dir / "sitecustomize.py").write_text(
        "import sys, threading\n"
        "if 'webextract.jobs.supervisor' in sys.orig_argv:\n"
        "    import extraction.compiled\n"
        "    extraction.compiled._Kernel.__call__ = lambda *_: threading.Event().wait()\n"
    )
    with webextract_server(environment(data_dir) | {"PYTHONPATH": str(data_dir)}) as server:
        visitor, fields = Visitor(server.url), form_fields([site.page("/", as_table(NOVELS))])
        assert visitor.finished_table(visitor.post("/projects/new/", fields)) == TABLE


def test_the_worker_watches_its_parent_without_reading_standard_input():
    script = (
        "import os; from webextract.jobs.supervisor import _exit_with_parent\n"
        "_exit_with_parent(); print(os.read(0, 1), flush=True); __import__('time').sleep(60); exit(1)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout.readline() == b"b''\n"
        child.stdin.close()
        assert child.wait() == 0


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
