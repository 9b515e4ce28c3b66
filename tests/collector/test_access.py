import gzip
import hmac
from pathlib import Path

import pytest

from crowdtell.collector import create_app
from crowdtell.collector.web.admin import sign_in_link
from crowdtell.schema import InputError

from .helpers import batch, only_sqlite, post, stored

BROWSER = {"Accept": "text/html,image/webp,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"}


@pytest.fixture
def client(store):
    app = create_app(store)
    app.route("/admin/probe", methods=["GET", "POST"])(lambda: "private")
    return app.test_client()


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


@pytest.mark.parametrize("path", ["/admin/probe", "/metrics"])
def test_only_the_admin_secret_reads(client, store, project, path):
    assert client.get(path).status_code == 401  # even before there is a secret
    secret = store.credentials.first_secret()
    for wrong in ("", project.key, project.secret, secret[:-1]):
        assert client.get(path, headers=bearer(wrong)).status_code == 401
    assert client.get(f"{path}?secret={secret}").status_code == 401
    reply = client.get(path, headers=bearer(secret))
    assert (reply.status_code, reply.headers["Cache-Control"]) == (200, "no-store")


def test_the_secret_is_generated_once_and_can_be_replaced(client, store, cli):
    old = store.credentials.first_secret()
    assert store.credentials.first_secret() is None
    client.post("/sign-in", data={"secret": old})
    new = cli("secret").strip()
    assert client.get("/admin/probe").status_code == 401
    assert client.get("/admin/probe", headers=bearer(old)).status_code == 401
    assert client.get("/admin/probe", headers=bearer(new)).text == "private"


@only_sqlite
def test_the_database_is_private_and_holds_no_credential(client, store, db):
    secret = store.credentials.first_secret()
    client.post("/sign-in", data={"secret": secret})
    token = client.get_cookie("crowdtell_admin", path="/admin").value
    for path in Path(db).parent.iterdir():
        assert path.stat().st_mode & 0o077 == 0
        assert secret.encode() not in path.read_bytes()
        assert token.encode() not in path.read_bytes()


def test_a_browser_signs_in_and_out(client, store):
    secret = store.credentials.first_secret()
    assert client.get("/admin/probe", headers=BROWSER).location == "/sign-in?next=probe"
    assert client.post("/sign-in", data={"secret": "wrong"}).status_code == 403
    assert client.post("/sign-in", data={"secret": f" {secret}\n"}).location == "/admin/"
    assert client.get("/admin/probe").text == "private"
    token = client.get_cookie("crowdtell_admin", path="/admin").value
    client.post("/admin/sign-out")
    assert not store.credentials.accepts(token)
    assert store.credentials.accepts(secret)


def test_a_sign_in_link_works_until_it_is_withdrawn_and_tokens_expire(client, store):
    with sign_in_link(store, "http://localhost") as link:
        form = {"secret": link.partition("#")[2]}
        assert [client.post("/sign-in", data=form).status_code for _ in range(2)] == [303, 303]
    assert client.post("/sign-in", data=form).status_code == 403
    assert not store.credentials.accepts(store.credentials.issue_token(-1))


@only_sqlite
@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_another_origin_cannot_use_the_cookie(client, store, headers, status):
    client.post("/sign-in", data={"secret": store.credentials.first_secret()})
    assert client.post("/admin/probe", headers=headers).status_code == status


def test_an_origin_list_takes_effect_at_once(client, store, project, caplog):
    def status(origin):
        return post(
            client, batch(project), headers={"Origin": origin} if origin else {}
        ).status_code

    store.projects.update(project, origins=["HTTPS://Lab.example:443/study/", "http://bü.example"])
    assert [status(o) for o in ("https://lab.example.org", "null", None)] == [403] * 3
    assert stored(store, project) == []
    assert "Refused events for tweets: The origin 'https://lab.example.org'" in caplog.text
    status("null")
    latest = client.application.extensions["intake"].refusals.latest(project.key)
    assert [(refused.times, "'null'" in refused.cause) for refused in latest[:2]] == [
        (2, True),
        (1, False),
    ]
    for origin in ("https://lab.example", "http://xn--b-eha.example", project.url):
        assert status(origin) == 200
    store.projects.update(project, origins=[])
    assert status("https://lab.example.org") == 200


@only_sqlite
@pytest.mark.parametrize(
    "origin", ["example.org", "https://*.example.org", "https://a:b", "ftp://a"]
)
def test_an_origin_that_no_browser_sends_is_refused(store, origin):
    with pytest.raises(InputError, match="full address"):
        store.projects.create("tweets", origins=[origin])


def test_a_signature_is_good_for_one_worker_of_one_project(client, store, cli):
    project, other = (store.projects.create(name, signed=True) for name in ("a", "b"))
    for signature in (None, "é", project.sign("w2"), other.sign("w1")):
        assert post(client, batch(project, signature=signature)).status_code == 403
    signature = cli("project", "sign", "a", "w1").split(",")[-1].strip()
    assert post(client, batch(project, signature=signature)).json["stored"] == 4
    key = cli("project", "show", "a", "--secret").strip()
    assert hmac.new(key.encode(), b"w1", "sha256").hexdigest()[:32] == signature


@only_sqlite
def test_the_scripts_are_served_to_any_origin_and_nothing_else_is(client):
    reply = client.get("/crowdtell.js")
    assert (reply.mimetype, reply.access_control_allow_origin) == ("text/javascript", "*")
    assert "data-ct-task" in reply.text
    assert (
        client.get("/crowdtell.js", headers={"If-None-Match": reply.headers["ETag"]}).status_code
        == 304
    )
    assert reply.cache_control.max_age >= 12 * 3600  # a day's work outlasts an outage
    packed = client.get("/crowdtell.js", headers={"Accept-Encoding": "gzip, br"})
    assert (packed.content_encoding, gzip.decompress(packed.data)) == ("gzip", reply.data)
    assert client.get("/crowdtell.mjs").status_code == 200
    assert client.get("/missing.js").status_code == 404
    assert client.get("/events").status_code == 405
    assert client.options("/events").headers["Access-Control-Allow-Headers"] == "content-type"


@only_sqlite
def test_the_plain_page_is_a_preview_unless_a_worker_is_named(client, project):
    assert "data-preview" in client.get(f"/try/{project.key}").text
    page = client.get(f"/try/{project.key}", query_string={"worker": '"><b>'}).text
    assert f'data-project="{project.key}"' in page
    assert "data-preview" not in page
    assert "<b>" not in page
    assert client.get("/try/wrong").status_code == 404
