"""Order and ranges don't depend on the database's locale."""

import subprocess
import sys

import psycopg

from tests.support.market import COLUMNS, EXAMPLES, GOODS, PRICES, as_page
from tests.support.novels import csv_rows, form_fields
from tests.support.processes import environment, postgresql_server, webextract_server
from tests.support.visitor import Visitor

# Danish has “aa” after “z”. This variant also skips punctuation, and compares runs of digits by size.
DANISH = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'da-u-ka-shifted-kn'"


def test_a_migrated_table_sorts_and_filters_in_a_danish_database(tmp_path):
    goods = [*GOODS, ["Aalborg jug", "On request", "2 kg", "31/03/2031", "2 days ago"]]
    with postgresql_server() as url:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE danish {DANISH}")
        env = environment(tmp_path, WEBEXTRACT_DATABASE_URL=url.removesuffix("postgres") + "danish")
        with webextract_server(env) as server:
            visitor = Visitor(server.url)
            project = visitor.post("/projects/new/", form_fields([], COLUMNS, EXAMPLES, paste=as_page(goods)))
            assert visitor.finished_table(project) == [COLUMNS, *goods]
            migrate = [sys.executable, "-m", "django", "migrate", "--settings=webextract.settings"]
            for target in (["projects", "0010"], []):
                subprocess.run([*migrate, "--skip-checks", "-v0", *target], env=env, check=True)

            def column(position, query):
                return [row[position] for row in csv_rows(visitor.get(f"{project}table.csv?{query}"))[1:]]

            assert column(0, "sort=1")[:2] == ["Aalborg jug", "Brass lantern"]
            assert column(1, "sort=-2") == [*PRICES[::-1], *["On request"] * 3]
            assert column(3, "sort=4&range=4:2031-03..2031-03") == ["04/03/2031", "09/03/2031", "31/03/2031"]
            assert column(0, "q=lodz") == ["Łódź linen apron"]
            assert b"3 cells don\xe2\x80\x99t parse as money" in visitor.get(f"{project}columns/2/")
