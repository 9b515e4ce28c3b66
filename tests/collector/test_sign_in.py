"""Signing in leads on to what was asked for."""

import html
import re
from urllib.parse import urljoin, urlsplit

import pytest

from crowdtell.collector import Store, create_app

from .helpers import only_sqlite

pytestmark = only_sqlite
BROWSER = {"Accept": "text/html", "X-Forwarded-Prefix": "/crowd"}


def sign_in(client, address, secret):
    """Fills in the form at an address behind the proxy. Returns its page, and where it leads."""
    page = client.get(address.removeprefix("/crowd"), headers=BROWSER).text
    action = html.unescape(re.search('action="/crowd(.*?)"', page)[1])
    return page, client.post(action, data={"secret": secret}, headers=BROWSER).location


def test_the_page_that_was_asked_for_comes_next(client, store):
    wanted = "/admin/key/worker?worker=a%26b%20%D0%96+c&page=2"
    address = client.get(wanted, headers=BROWSER).location
    page, location = sign_in(client, address, store.credentials.first_secret())
    assert location == f"/crowd{wanted}"
    assert "not saved" not in page


def test_a_form_sent_after_signing_out_says_so_and_leads_back(client, store):
    headers = BROWSER | {"Referer": "http://localhost/crowd/admin/key/settings"}
    address = client.post("/admin/key/pause", headers=headers).location
    page, location = sign_in(client, address, store.credentials.first_secret())
    assert location == "/crowd/admin/key/settings"
    assert "your change was not saved" in page
    assert client.post("/admin/key/pause").status_code == 401  # a program is told what to send


@pytest.mark.parametrize("wanted", ["//a.example", "https://a.example", "../../\\a.example", "\n"])
def test_signing_in_never_leads_to_another_site(client, store, wanted):
    form = {"secret": store.credentials.first_secret()}
    location = client.post("/sign-in", query_string={"next": wanted}, data=form).location
    assert urlsplit(urljoin("http://localhost/sign-in", location)).netloc == "localhost"


def test_two_collectors_on_one_host_keep_their_own_sessions(store, tmp_path):
    jar = {}

    def visit(port, path, **form):
        app = create_app(stores[port])
        cookies = {"Cookie": "; ".join(map("=".join, jar.items()))}
        options = {"base_url": f"http://localhost:{port}", "headers": cookies, "data": form}
        reply = app.test_client(use_cookies=False).post(path, **options)
        jar.update(re.findall(r"^(\w+)=(\w+)", reply.headers.get("Set-Cookie", "")))
        return reply.status_code

    with Store(tmp_path / "other.db") as other:
        stores = {8000: store, 8001: other}
        for port, each in stores.items():
            visit(port, "/sign-in", secret=each.credentials.first_secret())
        assert [visit(port, "/admin/sign-out") for port in (8000, 8000, 8001)] == [303, 401, 303]
