import shutil
import uuid

import pytest

from crowdtell.collector import Store
from crowdtell.server import running

from .hands import Finger, Keys, Mouse
from .harness import Job, serving


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    return tmp_path_factory.mktemp("snippet") / "events.db"


@pytest.fixture(scope="session")
def collector(database):
    with Store(database) as store, running(database) as server:
        yield store, server.url


@pytest.fixture
def job(collector):
    store, url = collector
    job = Job(store, store.projects.create(uuid.uuid4().hex), url)
    with serving(job.serve_site) as site, serving(job.serve_relay) as relay:
        job.site, job.relay = f"http://127.0.0.1:{site}", f"http://127.0.0.1:{relay}/prefix"
        yield job
    assert not job.rejected


@pytest.fixture(scope="module")
def firefox(playwright):
    path = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox")
    browser = playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    yield browser
    browser.close()


@pytest.fixture
def open_page():
    """Opens a page in a new context, and fails the test if anything is thrown in it."""
    contexts, errors = [], []

    def opener(browser, **options):
        contexts.append(browser.new_context(**options))
        contexts[-1].on("weberror", lambda error: errors.append(error.error))
        return contexts[-1].new_page()

    yield opener
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def page(job, chromium, open_page):
    return open_page(chromium)


@pytest.fixture
def mouse(page):
    return Mouse(page)


@pytest.fixture
def finger(job, chromium, open_page):
    phone = {"has_touch": True, "is_mobile": True, "viewport": {"width": 390, "height": 700}}
    return Finger(open_page(chromium, **phone))


@pytest.fixture
def keys(page):
    return Keys(page)


@pytest.fixture
def firefox_mouse(job, firefox, open_page):
    return Mouse(open_page(firefox))


@pytest.fixture
def firefox_keys(firefox_mouse):
    return Keys(firefox_mouse.page)


@pytest.fixture
def hand(request):
    return request.getfixturevalue(request.param)
