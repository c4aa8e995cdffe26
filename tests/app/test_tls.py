"""A team's server behind nginx, and its broker on TLS, with certificates from an authority of our own."""

import json
import ssl
import subprocess
import sys
from http.client import HTTPSConnection
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from benchmarks.servers.installation import Installation
from benchmarks.servers.services import is_listening
from tests.support.browser import cell, finished_table, learn, wait_for_table
from tests.support.certificates import Authority
from tests.support.novels import csv_rows
from tests.support.processes import environment, find_program, free_port, running, wait_for

PASSWORD = "quince ladder 41"
NGINX = """
daemon off; pid {folder}/pid; master_process off; events {{}}
http {{
  access_log off; client_body_temp_path {folder}/body; proxy_temp_path {folder}/proxy;
  fastcgi_temp_path {folder}/f; uwsgi_temp_path {folder}/u; scgi_temp_path {folder}/s;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate {certificate.chain}; ssl_certificate_key {certificate.key};
    client_max_body_size 100m;
    location / {{
      proxy_pass {upstream};
      proxy_set_header Host $http_host;
      proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
      proxy_set_header X-Forwarded-Proto $scheme;
    }}
  }}
}}
"""


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="module")
def proxy_port(authority, tmp_path_factory):
    nginx, folder, port = (
        find_program("nginx", "/usr/sbin/nginx"),
        tmp_path_factory.mktemp("nginx"),
        free_port(),
    )
    with Installation("embedded", has_accounts=True, URL=f"https://localhost:{port}") as server:
        server.shell(
            "from django.contrib.auth.models import User\n"
            f"for name in ('ada', 'ben'): User.objects.create_user(name, password='{PASSWORD}')"
        )
        settings = NGINX.format(
            folder=folder, port=port, certificate=authority.sign("localhost"), upstream=server.url
        )
        (folder / "nginx.conf").write_text(settings)
        with running([nginx, "-e", "stderr", "-c", folder / "nginx.conf"]):
            wait_for(lambda: is_listening(port), "nginx", 20)
            yield port


def test_signing_in_forms_uploads_and_downloads_work_behind_a_proxy(browser, proxy_port):
    # Chromium takes authorities only from a store of the user's. The next test checks the certificate.
    page = browser.new_page(base_url=f"https://localhost:{proxy_port}", ignore_https_errors=True)
    page.goto("/")
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name="sample").first.click()
    wait_for_table(page)
    cell(page, "Dracula").click()
    learn(page, page.get_by_role("button", name="Reject row").click)
    table, files = finished_table(page), {}

    for name in ("table.csv", "export/"):
        with page.expect_download() as download:
            page.evaluate("name => { location.href += name }", name)
        files[name] = download.value.path()
    page.goto("/")
    page.locator("input[type=file][name=file]").set_input_files(files["export/"])
    page.wait_for_url("**/projects/2/")

    assert csv_rows(files["table.csv"].read_bytes()) == table
    assert finished_table(page) == table
    assert all(cookie["secure"] for cookie in page.context.cookies())
    page.goto("/api/docs")
    expect(page.get_by_role("link", name="your account page")).to_be_visible()


def test_a_caller_cannot_escape_the_sign_in_limit_by_a_header_of_their_own(authority, proxy_port):
    context, token = ssl.create_default_context(cafile=authority.root.chain), "a" * 32

    def guess(number):
        headers = {
            "Cookie": f"webextract_csrf={token}",
            "Content-Type": "application/x-www-form-urlencoded",
            "Origin": f"https://localhost:{proxy_port}",
            "X-Forwarded-For": f"203.0.113.{number}",
        }
        connection = HTTPSConnection("localhost", proxy_port, context=context)
        fields = {"csrfmiddlewaretoken": token, "username": "ben", "password": "wrong"}
        connection.request("POST", "/sign-in/", urlencode(fields), headers)
        return connection.getresponse().status

    assert list(map(guess, range(6))) == [200] * 5 + [429]


def test_the_brokers_certificate_and_name_are_checked(authority, tmp_path):
    port, (chain, key) = free_port(), authority.sign("localhost")
    trusted = urlencode({"ssl_ca_certs": authority.root.chain})
    urls = {
        f"rediss://localhost:{port}/0?{trusted}": True,
        f"rediss://localhost:{port}/0": False,
        f"rediss://127.0.0.1:{port}/0?{trusted}": False,
        f"rediss://127.0.0.1:{port}/0?ssl_cert_reqs=none": True,
    }
    script = (
        "import django; django.setup(); from django.test import Client\n"
        "print(Client().get('/health?only=broker').text)"
    )
    tls = [
        "--tls-port",
        str(port),
        "--tls-cert-file",
        chain,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    command = [find_program("redis-server"), "--bind", "127.0.0.1", "--port", "0", "--save", "", *tls]

    def answers(url):
        env = environment(tmp_path, WEBEXTRACT_BROKER_URL=url, DJANGO_SETTINGS_MODULE="webextract.settings")
        return json.loads(subprocess.check_output([sys.executable, "-c", script], env=env))["broker"]

    with running(command, stdout=subprocess.DEVNULL):
        wait_for(lambda: is_listening(port), "Redis", 20)
        assert {url: answers(url) for url in urls} == urls
