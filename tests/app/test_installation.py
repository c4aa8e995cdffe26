"""The package, installed outside the checkout. It borrows the tests' libraries, to need no network."""

import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.novels import COLUMNS, csv_rows
from tests.support.processes import environment, find_program, webextract_server
from tests.support.visitor import Visitor

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "webextract/projects/sample"
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-index", "--no-deps"]


def git_url(folder):
    """Of a new repository with the working tree's files, committed or not."""
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache"))
    git = [find_program("git"), "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (
        ["init", "--quiet"],
        ["add", "."],
        ["commit", "--quiet", "--no-gpg-sign", "-m", "Copy"],
    ):
        subprocess.run([*git, *arguments], check=True)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The `webextract` command of a new environment: git URL -> wheel -> installation."""
    folder = tmp_path_factory.mktemp("installation")
    source = git_url(folder / "repository")
    subprocess.run(
        [*PIP, "wheel", *OFFLINE, "--no-build-isolation", "--wheel-dir", folder, source], check=True
    )
    venv.create(folder / "venv", symlinks=True)
    (wheel,) = folder.glob("*.whl")
    subprocess.run([*PIP, "--python", folder / "venv/bin/python", "install", *OFFLINE, wheel], check=True)
    # A path added this way has its own .pth files ignored, so the checkout stays out of reach.
    (packages,) = folder.glob("venv/lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "venv/bin/webextract"


def test_it_serves_its_pages_its_static_files_and_the_sample(installed, tmp_path):
    with webextract_server(environment(tmp_path), [installed], cwd=tmp_path) as server:
        visitor = Visitor(server.url)
        assets = set(re.findall(r'"(/static/[^"#]+)', visitor.get("/projects/new/").decode()))
        assert {Path(asset).suffix for asset in assets} == {".css", ".js", ".svg"}
        assert all(map(visitor.get, assets))
        assert ["Dracula", "Bram Stoker", "1897"] in visitor.finished_table(visitor.post("/projects/sample/"))


def test_it_extracts_from_the_command_line(installed, tmp_path):
    command = [installed, "extract", "--seeds", SAMPLE / "examples.csv", SAMPLE / "reading-list.html"]
    rows = csv_rows(subprocess.check_output(command, cwd=tmp_path, env=environment(tmp_path)))
    assert rows[0] == COLUMNS
    assert ["Dracula", "Bram Stoker", "1897"] in rows


def test_an_installation_that_cannot_be_written_compiles_its_kernels_once(installed, tmp_path):
    # Root may write anywhere, so a file stands where each cache folder would go.
    (package,) = installed.parents[1].glob("lib/*/site-packages/extraction")
    shutil.copytree(package, tmp_path / "extraction", ignore=shutil.ignore_patterns("__pycache__"))
    for module in tmp_path.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    script = (
        "import numpy as np; from extraction.training.lbfgs import _combine as kernel\n"
        "result = kernel(np.ones((10, 1), 'f'), np.ones(1), np.ones(11))[0]\n"
        "print(result, len(kernel.dispatcher.stats.cache_hits))"
    )

    def result_and_hits(cache):
        env = environment(tmp_path, XDG_CACHE_HOME=str(cache), NUMBA_CACHE_DIR="")
        return subprocess.check_output([installed.with_name("python"), "-c", script], cwd=tmp_path, env=env)

    assert [result_and_hits(tmp_path / "cache") for _ in range(2)] == [b"11.0 0\n", b"11.0 1\n"]
    assert result_and_hits(tmp_path / "extraction/__pycache__") == b"11.0 0\n"
