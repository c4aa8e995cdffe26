"""Methods compared in the admin, on the real engine."""

from unittest.mock import ANY

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile

from extraction import evaluation
from tests.support.novels import COLUMNS, EXAMPLES, NOVELS
from webextract.jobs import steps
from webextract.jobs.leases import Lease, LeaseLostError
from webextract.jobs.models import Job
from webextract.jobs.scheduling import correct
from webextract.projects.corrections import confirm
from webextract.projects.models import Comparison
from webextract.projects.runs import last_table


def as_file(rows):
    return SimpleUploadedFile("<i>right.csv", "\n".join(map(",".join, rows)).encode())


@pytest.fixture
def address(project):
    return f"/admin/projects/project/{project.pk}/compare/"


@pytest.fixture
def send(address, client):
    def send(act, **fields):
        return BeautifulSoup(client.post(address, {"act": act} | fields, follow=True).text, "lxml")

    return send


@pytest.fixture
def figures(address, view):
    """F1, precision and recall, by method."""
    return lambda: {
        row.th.text: [cell.text for cell in row.select("td")[:3]]
        for row in view(None, address).select("#results tbody tr")
    }


def test_a_file_is_the_whole_truth_and_outlives_a_rename(address, edit, figures, project, send, view, work):
    page = send("file", file=as_file([COLUMNS, *NOVELS[:-1]]))
    assert "<i>right.csv, 7 rows" in page.text
    edit(project, columns=["Work", "Author", "Year"])
    work()
    assert "Trying base (1 of 2)" in send("compare", method=["base", "clique"]).text
    # A run of the user's doesn't cancel it.
    edit(project)
    work()
    assert set(figures()) == {"base", "clique"}
    # Of the five rows that are not examples, the answers lack one.
    assert figures()["clique"] == ["88.9", "80.0", "100.0"]
    assert len(view(None, address).select("#results:not([hx-get]) svg rect")) == 4


def test_other_rows_dont_count_against_confirmed_ones(figures, project, send, work):
    assert "No row" in send("confirmed").select_one(".errornote").text
    correct(project, confirm(last_table(project).rows.get(cells__value="Kim")), seen=None)
    work()
    send("confirmed")
    send("compare", method="auto")
    work()
    assert figures() == {"auto": ["100.0"] * 3}


def test_what_cannot_be_compared_is_refused_with_the_cause(send):
    assert "Attach the right answers" in send("compare", method="auto").text
    assert "Choose a CSV" in send("file").text
    assert "“Price”" in send("file", file=as_file([["Price"], ["1"]])).text
    send("file", file=as_file([COLUMNS, *NOVELS]))
    assert "Tick at least one" in send("compare", method="magic").text
    assert not Comparison.objects.exists()


def test_a_method_that_fails_costs_only_itself(figures, monkeypatch, project, send, work):
    real = steps.evaluate
    monkeypatch.setattr(steps, "evaluate", lambda *a, **k: 1 / 0 if a[4] == ["base"] else real(*a, **k))
    send("file", file=as_file([COLUMNS, *NOVELS]))
    send("compare", method=["base", "clique"])
    work()
    assert "internal error" in figures()["base"][0]
    assert figures()["clique"][0] == "100.0"
    assert project.runs.get().state == "done"


def test_a_stopped_comparison_stores_nothing_more(send):
    send("file", file=as_file([COLUMNS, *NOVELS]))
    send("compare", method=["base", "clique"])
    lease = Lease.claim(Job.objects.get(state=Job.State.READY).pk)
    assert "It was stopped" in send("stop").text
    with pytest.raises(LeaseLostError):
        steps.try_method(lease)
    assert Comparison.objects.get().results == []


def test_answers_that_are_only_the_examples_are_refused_with_the_cause(send):
    send("file", file=as_file([COLUMNS, *EXAMPLES]))
    assert "only the examples’ own rows" in send("compare", method="auto").select_one(".errornote").text
    assert not Comparison.objects.exists()


def test_methods_are_compared_under_the_projects_key_and_settings(monkeypatch, project, send, work):
    first, *others = last_table(project).columns
    columns = [first | {"is_key": True}, *others]
    project.runs.update(columns=columns, cliques="unigrams", strength=0.5)
    real, calls = evaluation.extract_pages, []
    monkeypatch.setattr(evaluation, "extract_pages", lambda *a, **k: calls.append(k) or real(*a, **k))
    send("file", file=as_file([COLUMNS, *NOVELS]))
    send("compare", method="base")
    work()
    chosen = {"key": (first["name"],), "rules": "", "cliques": "unigrams", "strength": 0.5}
    assert calls == [chosen | {"method": "base", "match_columns": True, "teacher_answers": ANY}]
