"""Feeds the product one hostile input after another, under a cap on memory, and prints what came of each."""

import io
import json
import resource
import signal
import sys
import zipfile
import zlib
from contextlib import suppress

from extraction import Examples, InputError, extract
from extraction.errors import SourceError
from extraction.fetch import Fetcher, FetchPolicy, parse_networks, snapshot_from_upload
from extraction.formats import read_examples
from extraction.pipeline import warm_up
from tests.support.site import LOOPBACK, Site

ROOM_BYTES = 600_000_000
SECONDS_EACH = 90
LIST = "<ul><li>Emma, 1815<li>Kim, 1901<li>Ulysses, 1922</ul>"


def page(markup):
    body = markup.encode() if isinstance(markup, str) else markup
    table = extract(
        Examples(("title", "year"), (("Emma", "1815"),)), [snapshot_from_upload("page.html", body)]
    )
    return table.sources[0].error or " ".join([f"{len(table.rows)} rows.", *table.notes])


def fetched(serve):
    with Site() as site:
        policy = FetchPolicy(parse_networks(LOOPBACK), deadline=3, host_interval=0, retries=0)
        return Fetcher(policy).fetch(serve(site))


def streaming(piece, pause=0.0, **headers):
    def answer(handler):
        handler.send_response(200)
        for name, value in {"Content-Type": "text/html", **headers}.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        while not handler.server.site.closing.wait(pause):
            handler.wfile.write(piece())

    return lambda site: site.route("/", answer)


def inflating():
    packer = zlib.compressobj(wbits=31)
    return streaming(
        lambda: packer.compress(b" " * 10**7) + packer.flush(zlib.Z_SYNC_FLUSH), Content_Encoding="gzip"
    )


def bomb(*names):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in names[1:]:
            archive.writestr(name, "<a/>")
        with archive.open(names[0], "w") as entry:
            for _ in range(ROOM_BYTES // 10**7 + 5):
                entry.write(b" " * 10**7)
    return file.getvalue()


def project_file(body):
    import django

    django.setup()
    from webextract.projects.transfer.archive import import_archive

    return import_archive(body)


CASES = {
    "endless": lambda: fetched(streaming(lambda: b"<li>a" * 10_000)),
    "dripping": lambda: fetched(streaming(lambda: b"a", pause=0.1)),
    "inflating": lambda: fetched(inflating()),
    "redirect loop": lambda: fetched(lambda site: site.redirect("/", "/")),
    "refused redirect": lambda: fetched(lambda site: site.redirect("/", site.url("/", "127.0.0.2"))),
    "deep": lambda: page("<div>" * 9_000 + LIST),
    "too deep": lambda: page("<sup>" * 20_000 + LIST),
    "too many elements": lambda: page("<p>" * 3_000_000),
    "huge colspan": lambda: page(f"<table><tr><td colspan={10**30}>Books<tr><td>a<td>b</table>{LIST}"),
    "huge spans": lambda: page("<table>" + "<tr><td colspan=99999 rowspan=99999>a" * 3_000),
    "one line": lambda: page("word " * 50_000),
    "too many words": lambda: page("a " * 4_000_000),
    "one word": lambda: page("x" * 9_000_000 + LIST),
    "long entry": lambda: page(LIST.replace("<li>Kim", "<li>" + "word " * 700 + "<li>Kim")),
    "NUL": lambda: page(LIST.replace("Kim", "K\0im") + " " * 5_000 + "\0" * 100),
    "binary": lambda: page(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 1_000),
    "inflating workbook": lambda: read_examples(
        "a.xlsx", bomb("xl/worksheets/sheet1.xml", "xl/workbook.xml")
    ),
    "damaged workbook": lambda: read_examples("a.xlsx", b"PK\x03\x04" + bytes(500)),
    "inflating project": lambda: project_file(bomb("project.json")),
    "damaged project": lambda: project_file(b"PK\x03\x04" + bytes(500)),
}


def main():
    warm_up()
    with suppress(FileNotFoundError), open("/proc/self/statm") as sizes:  # noqa: PTH123
        cap = int(sizes.read().split()[5]) * resource.getpagesize() + ROOM_BYTES
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    for name, case in CASES.items():
        signal.alarm(SECONDS_EACH)
        try:
            outcome = str(case())
        except (SourceError, InputError) as error:
            outcome = str(error)
        print(json.dumps([name, outcome]), flush=True)


if __name__ == "__main__":
    sys.exit(main())
