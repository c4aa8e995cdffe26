"""A page's scripts try every way to a server of the test's own, which must see nothing."""

import select
import socket
from dataclasses import replace

import pytest

from extraction.errors import SourceError
from extraction.fetch import Fetcher, addresses

pytestmark = pytest.mark.usefixtures("chromium")

ATTEMPTS = """<!doctype html><ul></ul>
<link rel="preconnect" href="http://TARGET"><link rel="prefetch" href="http://TARGET/prefetch">
<link rel="stylesheet" href="http://TARGET/style"><script src="http://TARGET/script"></script>
<img src="http://TARGET/image"><iframe src="http://TARGET/frame"></iframe><object data="http://TARGET/"></object>
<script type="speculationrules">{"prefetch": [{"urls": ["http://TARGET/next"]}]}</script>
<script type="module">
const failure = (target, start) => new Promise((_, fail) => { target.onerror = fail; start?.(); });
const attempts = {
  fetch: () => fetch("http://TARGET/fetch", {mode: "no-cors"}),
  post: () => fetch("http://TARGET/post", {mode: "no-cors", method: "POST", body: "x"}),
  name: () => fetch("http://forbidden.test:PORT/", {mode: "no-cors"}),
  redirect: () => fetch("/redirect", {mode: "no-cors"}),
  robots: () => fetch("http://detour.test:OWN/", {mode: "no-cors"}),
  xhr: () => {
    const x = new XMLHttpRequest();
    x.open("GET", "http://TARGET/");
    return failure(x, () => x.send());
  },
  socket: () => failure(new WebSocket("ws://TARGET/socket")),
  events: () => failure(new EventSource("http://TARGET/events")),
  worker: () => new Promise((_, fail) => new Worker("/worker.js").onmessage = fail),
  peer: async () => {
    const peer = new RTCPeerConnection({iceServers: [{urls: "stun:TARGET"}]});
    peer.createDataChannel("x");
    await peer.setLocalDescription();
  },
  file: () => fetch("FILE"),
  popup: async () => open("http://TARGET/popup").focus(),
};
navigator.sendBeacon("http://TARGET/beacon", "x");
navigator.serviceWorker.register("/service.js").catch(() => {});
for (const [name, attempt] of Object.entries(attempts)) {
  const outcome = await attempt().then(() => "passed", () => "failed");
  document.querySelector("ul").insertAdjacentHTML("beforeend", `<li>${name} ${outcome}</li>`);
}
location = "http://TARGET/navigation";
</script>"""
WORKER = """fetch("http://TARGET/worker", {mode: "no-cors"}).catch(() => {
  new WebSocket("ws://TARGET/worker").onerror = () => postMessage("failed");
});"""


@pytest.mark.parametrize("address", ["127.0.0.2", "127.0.0.1"], ids=["outside the ranges", "another port"])
def test_a_forbidden_server_sees_no_connection(site, policy, address, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    with socket.create_server((address, 0)) as stream, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        port = stream.getsockname()[1]
        datagrams.bind((address, port))
        words = {
            "TARGET": f"{address}:{port}",
            "PORT": str(port),
            "OWN": str(site.port),
            "FILE": (tmp_path / "private.txt").as_uri(),
        }

        def aimed(text):
            for word, value in words.items():
                text = text.replace(word, value)
            return text

        site.redirect("/redirect", aimed("http://TARGET/redirected"))
        detour = site.routes["/redirect"]
        site.route(
            "/robots.txt",
            lambda handler: (
                detour(handler) if "detour" in handler.headers["Host"] else handler.send_error(404)
            ),
        )
        site.page("/worker.js", aimed(WORKER), content_type="text/javascript")
        fetcher = Fetcher(
            replace(policy, resolver=lambda host: [address if host == "forbidden.test" else "127.0.0.1"])
        )

        body = fetcher.render(site.page("/", aimed(ATTEMPTS))).body.decode()

        assert select.select([stream, datagrams], [], [], 0)[0] == []
    assert body.count(" failed</li>") == 12
    assert "/service.js" not in site.paths


def test_a_public_page_cannot_reach_an_allowed_private_range(site, policy, monkeypatch):
    # The site stands in for a public one, whose name then turns to an allowed private address.
    monkeypatch.setattr(addresses, "_is_public", lambda address: str(address) == "127.0.0.1")
    site.page("/", '<script>fetch("/private", {method: "POST"})</script>')
    rebinding = replace(
        policy,
        allowed_networks=addresses.parse_networks("127.0.0.2"),
        resolver=lambda host: ["127.0.0.2" if "/" in site.paths else "127.0.0.1"],
        render_deadline=10,
    )
    with socket.create_server(("127.0.0.2", site.port)) as private:
        with pytest.raises(SourceError, match=r"127\.0\.0\.2\) is not a public address"):
            Fetcher(rebinding).render(site.url("/", "books.test"))
        assert select.select([private], [], [], 0)[0] == []
