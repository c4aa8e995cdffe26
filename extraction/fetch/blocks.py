"""Whether an answer is a site's refusal of robots, and not the page that was asked for."""

import re

from bs4 import BeautifulSoup
from urllib3 import HTTPHeaderDict
from w3lib.encoding import html_to_unicode

from extraction.fetch.errors import BlockedError

MAX_CHALLENGE_BYTES = 500_000
_CHALLENGE = "it answers with a check for robots"

# An interstitial says little and lists nothing; a list that merely mentions robots, or has a form, does both.
_MAX_CHARACTERS = 1_200
_MAX_LINES = 20
_MAX_ITEMS = 2
_MAX_CHARACTERS_BESIDE_A_WIDGET = 200

_DEMAND = re.compile(
    r"(?:verify|verifying|confirm|prove|make sure) (?:that )?you(?: are|['’]re) "
    r"(?:a |not a )?(?:human|(?:ro)?bot)"
    r"|are you a (?:human|robot)\?|checking (?:your browser|if the site connection is secure)"
    r"|(?:complete|solve) the (?:captcha|security check)|unusual traffic from your"
    r"|enable javascript and cookies to continue|you have been blocked"
    r"|dass sie (?:ein mensch|kein roboter) sind|que vous (?:êtes (?:un )?humain|n['’]êtes pas un robot)"
    r"|que (?:eres (?:un )?humano|no eres un robot)|(?:che|di) non (?:sei|essere) un robot"
    r"|que (?:você )?não é um robô|что вы не робот|ロボットではありません|人机验证",
    re.IGNORECASE,
)
_WIDGET = re.compile("captcha|turnstile|challenge-form", re.IGNORECASE)
_HINT = re.compile(
    "captcha|turnstile|challenge|human|humain|bot|robô|browser|secur|traffic|cookies|blocked|mensch"
    "|робот|ロボット|人机"
)


def check_headers(status: int, headers: HTTPHeaderDict) -> None:
    """Raise BlockedError for a status or a firewall's header that refuses the request."""
    if status == 403:
        raise BlockedError("it answered 403 Forbidden")
    if status == 451:
        raise BlockedError("it answered 451 Unavailable For Legal Reasons")
    for name in ("cf-mitigated", "x-amzn-waf-action"):
        if headers.get(name, "").lower() in ("challenge", "captcha"):
            raise BlockedError(_CHALLENGE)


def check_body(body: bytes, content_type: str) -> None:
    """Raise BlockedError for a page that is only a captcha or a browser check."""
    if len(body) > MAX_CHALLENGE_BYTES or "html" not in content_type.lower():
        return
    _, html = html_to_unicode(content_type, body)
    lowered = html.lower()
    # Most pages are let through here, unparsed.
    if len(re.findall(r"<(?:li|tr|dt|article)[\s>]", lowered)) > _MAX_ITEMS or not _HINT.search(lowered):
        return
    page = BeautifulSoup(f"<html>{html}", "lxml")
    lines = [" ".join(line.split()) for line in page.stripped_strings]
    text = " ".join(lines)
    if len(text) > _MAX_CHARACTERS or len(lines) > _MAX_LINES:
        return
    has_widget = any(
        _WIDGET.search(f"{element.get('id')} {element.get('class')} {element.get('src')}")
        for element in page.select("div, form, iframe, img")
    )
    if _DEMAND.search(text) or (has_widget and len(text) <= _MAX_CHARACTERS_BESIDE_A_WIDGET):
        raise BlockedError(_CHALLENGE)
