"""Runs a release, and keeps what it stored and answered in a new folder beside this file.

    python -m tests.releases.make_fixtures CHECKOUT VERSION

A release's folder is made once and never changed: it stands for the files that users have.
"""

import argparse
import csv
import json
import lzma
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.releases import pages, projects, surface
from tests.releases.server import serving, with_accounts
from tests.support.processes import wait_for
from tests.support.site import LOOPBACK, Site
from tests.support.visitor import Visitor

PASSWORD = "quince ladder 41"
BOOKS = ("reading-list.html", "club-notes.txt", "timeline.html")
SEEDS = ("--seeds", "examples.csv")
ADDED = ("--with-confidence", "--with-sources")
FETCHING = ("--max-pages", "2", "--render", "never")
FILTERS = ("--min-confidence", "0.01", "--min-sources", "2")
RULES = ("--rules", "rules.txt", "--key", "Title")
SAVING = ("--save-model", "saved.json")
MODEL = ("--model", "../books.model.json")
CALLS = [
    ["extract", *SEEDS, *BOOKS],
    ["extract", *SEEDS, *RULES, "--output", "out.json", *BOOKS, "gone.html"],
    ["extract", *SEEDS, *ADDED, *FILTERS, *FETCHING, *SAVING, "--output", "out.jsonl", *BOOKS],
    ["extract", *SEEDS, *ADDED, "--method", "clique", "--cliques", "unigrams", "--lambda", "2", *BOOKS],
    ["extract", "--seeds", "goods.csv", "--link", "Name", "--output", "out.tsv", "shop.html"],
    ["apply", *MODEL, *ADDED, *FETCHING, "--strict", "--output", "out.csv", BOOKS[0]],
    ["apply", *MODEL, "--strict", BOOKS[0], "shop.html"],
    ["evaluate", *SEEDS, "--answers", "answers.csv", "--partial", "--method", "base", *BOOKS],
    ["extract", *SEEDS, "empty.html"],
    ["extract", *SEEDS, "--key", "No such column", *BOOKS],
]


class Release:
    def __init__(self, checkout, data_dir):
        self.checkout = checkout
        self.env = with_accounts(
            data_dir,
            PYTHONPATH=str(checkout),
            WEBEXTRACT_ALLOWED_NETWORKS=LOOPBACK,
            WEBEXTRACT_HOST_INTERVAL="0",
        )

    def python(self, *words, **options):
        options = {"cwd": self.checkout, "check": True} | options
        return subprocess.run(
            [sys.executable, *words], env=self.env, stdout=subprocess.PIPE, text=True, **options
        )

    def command(self, *words, **options):
        return self.python("-m", "webextract", *words, **options)

    def documented(self, pattern, files="*.md"):
        docs = "".join(path.read_text("utf-8") for path in self.checkout.glob(f"docs/{files}"))
        return sorted(set(re.findall(pattern, docs, re.MULTILINE)))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path, help="of the release; it runs with this Python's packages")
    parser.add_argument("version", help="names the folder, which must not exist yet")
    arguments = parser.parse_args()
    folder = Path(__file__).resolve().parent / arguments.version
    folder.mkdir()
    with tempfile.TemporaryDirectory() as data_dir:
        release = Release(arguments.checkout.resolve(), data_dir)
        schema = use_the_application(release, folder)
        # With the server stopped, this project's first run stays in the queue.
        release.command("import-projects", "--owner", "ada", str(folder / "walks.webextract"))
        save_database(release, Path(data_dir) / "backup", folder)
        use_the_models(release, folder)
        use_the_command_line(release, folder)
        facts = json.loads(release.python(surface.__file__).stdout)
        # An argument that the docs don't name is internal.
        words = {"", *release.documented(r"\w+", "python.md")}
        offered = facts["python"]["offered"]
        facts["python"]["offered"] = [f for f in offered if "".join(re.findall(r"^\w+\((\w+)", f)) in words]
        facts["api"] = surface.as_json(surface.api(schema))
        facts["addresses"] = release.documented(r"(?:^\| |, )`(/[^`]*)`(?=[^|]*\|)")
        facts["settings"] = release.documented(r"^\| `(WEBEXTRACT_\w+)`")
        write_json(folder / "surface.json", facts)


def use_the_application(release, folder):
    """Returns the API's schema."""
    release.command("user", "ada", "--admin", input=PASSWORD)
    release.command("user", "ben", input=PASSWORD)
    script = (
        "from webextract.accounts.tokens import *; print(create_token(User.objects.get(username='ada'), ''))"
    )
    token = release.python("manage.py", "shell", "-v0", "-c", script).stdout.strip()
    with Site() as site, serving(release.env, token, cwd=release.checkout) as api:
        makers = (projects.shop, projects.league, projects.books, projects.walks)
        paths = {make.__name__: make(api, site).path for make in makers}
        for name in pages.NEW_PAGES:
            api(f"{paths[name]}/model", "POST")
            wait_for(lambda name=name: api(f"{paths[name]}/model")["state"] != "saving", "the model")
            (folder / f"{name}.model.json").write_bytes(api.fetch(f"/api/projects{paths[name]}/model.json"))

        applying = api.upload("/apply", "books.json", (folder / "books.model.json").read_bytes())
        paths["applying"] = f"/{applying['id']}"
        source = {"name": "More", "text": pages.reading_list(pages.NEW_BOOKS)}
        api(f"{paths['applying']}/sources", "POST", {"sources": [source]})
        api.finish(paths["applying"])

        api(f"{paths['books']}/members/ben", "PUT", {"role": "edit"})
        api(paths["shop"], "PATCH", {"schedule": "weekly"})
        feed = "/feed/" + api(f"{paths['books']}/feed", "POST")["url"].rpartition("/")[2]
        comparison = compare_methods(api, paths["books"])

        stored = {}
        for name, path in paths.items():
            assert not any(each["is_lost"] for each in api(f"{path}/corrections")["items"])
            (folder / f"{name}.webextract").write_bytes(api.fetch(f"/api/projects{path}/export"))
            stored[name] = {"path": path, "answers": answers_of(api, path)}
        access = {"token": token, "password": PASSWORD, "comparison": comparison}
        access["feed"] = {"path": feed, "text": api.fetch(feed).decode()}
        write_json(folder / "stored.json", access | {"projects": stored}, depth=4)
        return json.loads(api.fetch("/api/openapi.json"))


def compare_methods(api, project):
    admin, path = Visitor(api.url), f"/admin/projects/project{project}/compare/"
    admin.sign_in("ada", PASSWORD)
    admin.post(path, {"act": "confirmed"})
    admin.post(path, {"act": "compare", "method": "base"})
    wait_for(lambda: b"<rect" in admin.get(path), "the comparison")
    return path


def answers_of(api, project):
    run, row = api(project)["run"], api(f"{project}/rows")["items"][0]["id"]
    parts = ["examples", "sources", "members", "corrections", "runs", "rows", "records", "questions", "model"]
    parts += [f"runs/{run}", f"rows/{row}", "table.json?confidence=1&sources=1"]
    return {part: api(project + part) for part in ["", *(f"/{part}" for part in parts)]}


def save_database(release, backup, folder):
    release.command("backup", str(backup))
    with closing(sqlite3.connect(backup, isolation_level=None)) as database:
        # Put off, or the tests would one day find the refresh due.
        database.execute(
            "UPDATE projects_project SET next_refresh_at = '2999-01-01' WHERE schedule != 'never'"
        )
        database.execute("VACUUM")
    (folder / "database.sqlite3.xz").write_bytes(lzma.compress(backup.read_bytes()))


def use_the_models(release, folder):
    """Keeps each new page with its rows. A cell that the release misread is left out, as it is not owed."""
    kept = []
    for name, cases in pages.NEW_PAGES.items():
        for text, rows in cases:
            with tempfile.TemporaryDirectory() as scratch:
                page = Path(scratch) / ("page.html" if text.startswith("<") else "page.txt")
                page.write_text(text, "utf-8")
                output = release.command(
                    "apply", "--model", str(folder / f"{name}.model.json"), str(page)
                ).stdout
            read = list(csv.DictReader(output.splitlines()))
            right = [max((row.items() & each.items() for each in read), key=len) for row in rows]
            right = [dict(sorted(cells)) for cells in right]
            kept.append({"model": f"{name}.model.json", "name": page.name, "text": text, "rows": right})
    write_json(folder / "new-pages.json", kept, depth=3)


def use_the_command_line(release, folder):
    inputs = folder / "inputs"
    inputs.mkdir()
    disputed = [*pages.BOOKS[:3], (*pages.BOOKS[3][:2], "1951"), *pages.BOOKS[4:11]]
    texts = {
        BOOKS[0]: pages.reading_list(pages.BOOKS[:9]),
        BOOKS[1]: pages.club_notes(disputed),
        BOOKS[2]: pages.timeline(pages.BOOKS[1:11]),
        "shop.html": pages.shop([each for each in pages.GOODS[:9] if not each[2]]),
        "empty.html": "<p>Closed for the winter.</p>\n",
        "rules.txt": "Year is a year\nsoft 0.5: Title has at most 4 words\n",
    }
    for name, text in texts.items():
        (inputs / name).write_text(text, "utf-8")
    tables = {
        "examples.csv": [("Title", "Author", "Year"), *pages.BOOKS[:3]],
        "answers.csv": [("Title", "Author", "Year"), *pages.BOOKS[:9]],
        "goods.csv": [("Name", "Price"), *(each[:2] for each in pages.GOODS[:3])],
    }
    for name, rows in tables.items():
        with (inputs / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)

    calls = []
    for words in CALLS:
        done = release.command(*words, cwd=inputs, check=False)
        name = words[words.index("--output") + 1] if "--output" in words else ""
        output = (inputs / name).read_text("utf-8") if name else done.stdout
        calls.append({"words": words, "status": done.returncode, "file": name, "output": output})
    for written in (*inputs.glob("out.*"), inputs / "saved.json"):
        written.unlink()
    write_json(folder / "calls.json", calls, depth=2)


def write_json(path, value, depth=3):
    """What lies below `depth` stays on one line, which keeps the file short."""

    def text(value, level):
        if level == depth or not value or not isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, list):
            return "[\n" + ",\n".join(" " * level + text(each, level + 1) for each in value) + "]"
        lines = (f"{' ' * level}{json.dumps(key)}: {text(each, level + 1)}" for key, each in value.items())
        return "{\n" + ",\n".join(lines) + "}"

    path.write_text(text(value, 0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
