import gzip
import json
import random
import threading
from collections import Counter

import pytest

from crowdtell.simulator.browser import launch_chromium

from .hands import BUTTON, Mouse, center
from .harness import ROOT, STAY, form, until

QUEUED = "Object.keys(localStorage).filter((key) => key.split(':').length > 2)"


def test_the_script_is_small():
    assert len(gzip.compress((ROOT / "sdk_js/dist/crowdtell.js").read_bytes())) <= 7150


def test_a_usual_answer_is_small_even_when_the_next_page_must_send_it_again(job, page, mouse):
    navigated = threading.Event()
    job.fault = lambda _: navigated.wait(60) and None
    job.publish("Thank you.", path="/done")
    job.open(page, form("tweet-17"), query="?PROLIFIC_PID=5f8a1c2d3e4b5a6978c0d1e2")
    mouse.view()
    mouse.answer()
    page.wait_for_url("**/done?*")
    navigated.set()
    job.answer(page)
    assert sum(len(body) for _, body in job.requests) < 1500


def test_requests_are_plain_text_posts_with_no_preflight_cookie_or_page_address(job, page, mouse):
    page.context.add_cookies([{"name": "session", "value": "1", "url": job.relay}])
    job.open(page, form() + STAY)
    mouse.answer()
    job.answer(page)
    for headers, _ in job.requests:
        assert headers["Content-Type"].startswith("text/plain")
        assert (headers["Cookie"], headers["Referer"]) == (None, f"{job.site}/")


@pytest.mark.parametrize("fault", [404, 503, "no reply"])
def test_a_batch_is_kept_and_retried_until_it_is_acknowledged(job, page, mouse, fault):
    job.fault = lambda _: fault
    job.open(page, form() + STAY)
    mouse.answer()
    until(lambda: len(job.requests) >= 2)
    assert page.evaluate(QUEUED)
    job.fault = lambda _: None
    until(lambda: not page.evaluate(QUEUED))
    assert job.answer(page).repeats == 0


@pytest.mark.parametrize(("status", "flushed"), [(400, True), (500, False)])
def test_a_batch_that_always_fails_does_not_block_the_rest(job, page, status, flushed):
    job.fault = lambda body: status if b"poison" in body else None
    job.open(page, "")
    page.evaluate("crowdtell.submit('poison', 'x'); crowdtell.flush(0)")
    page.evaluate("crowdtell.submit('fine', 'x')")
    assert [(row.task, row.lost_events) for row in until(job.rows)] == [("fine", 1)]
    assert page.evaluate(f"crowdtell.flush({30000 if flushed else 100})") is flushed


def test_retries_back_off(job, page):
    job.fault = lambda _: 503
    page.add_init_script("""{
      const later = setTimeout;
      window.delays = [];
      window.setTimeout = (run, delay) => (delay && delays.push(delay) > 9 ? 1 : later(run));
      Math.random = () => 0.5;
    }""")
    job.open(page, "")
    page.evaluate("crowdtell.submit('t1', 'yes')")
    page.wait_for_function("delays.length > 9", polling="raf")
    assert page.evaluate("delays")[:8] == [500, 1000, 2000, 4000, 8000, 16000, 30000, 30000]


def test_flush_holds_a_redirect_until_the_collector_has_the_answer(job, page, mouse):
    slow = threading.Event()
    job.fault = lambda _: slow.wait(60) and None
    finish = """<script>onsubmit = async (event) => {
      event.preventDefault();
      location = "/done?delivered=" + (await crowdtell.flush(60000));
    }</script>"""
    job.open(page, form() + finish)
    mouse.answer()
    until(lambda: job.requests)
    page.wait_for_timeout(100)
    assert "/done" not in page.url
    slow.set()
    page.wait_for_url("**/done?delivered=true")
    assert len(job.rows()) == 1


def test_a_batch_over_the_keepalive_quota_is_still_delivered(job, page):
    job.open(page, "")
    page.evaluate(
        "crowdtell.submit('t1', {a: {text: '語'.repeat(3e4)}, b: {text: '語'.repeat(3e4)}})"
    )
    assert [len(row.label) for row in job.answers(page, 2)] == [20_000, 20_000]


def test_requests_that_outlive_the_page_stay_within_their_quota_of_bytes(job, page):
    page.add_init_script("""{
      const send = fetch;
      window.kept = [];
      fetch = (url, options) => {
        kept.push(options.keepalive);
        return send(url, options);
      };
    }""")
    job.open(page, "")
    page.evaluate("""() => {
      for (const task of [1, 2, 3]) {
        crowdtell.submit(task, {text: "語".repeat(9000)});
        crowdtell.flush(0);
      }
    }""")
    job.answers(page, 3)
    assert page.evaluate("kept")[:3] == [True, True, False]


def fill_queue(page, answers, choices):
    """Large events, so that a few fill the queue."""
    page.evaluate(
        """async ([answers, choices]) => {
          for (let task = 0; task < answers; task++) {
            crowdtell.show(task);
            for (let i = 0; i < choices; i++) crowdtell.choose(task, `${i}`.repeat(1e4));
            crowdtell.submit(task, `${choices - 1}`.padEnd(1e4, `${choices - 1}`));
            await crowdtell.flush(0);
          }
        }""",
        [answers, choices],
    )
    assert page.evaluate("Object.values(localStorage).join('').length") < 1_001_000


def test_a_full_queue_gives_up_behavior_before_answers_and_counts_it(job, page):
    job.open(page, "")
    page.context.set_offline(True)
    fill_queue(page, answers=30, choices=5)
    page.context.set_offline(False)
    assert page.evaluate("crowdtell.flush(60000)")
    rows = job.rows()
    assert [row.task for row in rows] == [str(task) for task in range(30)]
    assert {(row.lost_events, row.changes) for row in rows} == {(7, None), (0, 4)}
    assert (rows[0].seconds, rows[-1].lost_events) == (None, 0)


def test_when_even_answers_must_go_the_oldest_go_and_are_counted(job, page):
    job.fault = lambda _: "unreachable"
    job.open(page, "")
    page.evaluate("crowdtell.submit('earlier load', 'x')")
    page.reload()
    page.context.set_offline(True)
    fill_queue(page, answers=110, choices=1)
    job.fault = lambda _: None
    page.context.set_offline(False)
    assert page.evaluate("crowdtell.flush(60000)")
    rows = job.rows()
    assert 90 < len(rows) < 100
    assert rows[-1].task == "109"
    recorded = 1 + 110 * 4
    arrived = sum(1 if row.seconds is None else 4 for row in rows)
    assert sum(row.lost_events for row in rows) == recorded - arrived


def test_two_tabs_keep_each_others_batches_and_count_nothing_twice(job, page, mouse):
    job.fault = lambda _: 503
    job.open(page, form("a") + STAY)
    other = page.context.new_page()
    job.open(other, form("b") + STAY, path="/b")
    for hand in (mouse, Mouse(other)):
        hand.view()
        hand.answer()
    other.close()
    third = page.context.new_page()
    job.open(third, "", path="/c")
    job.fault = lambda _: None
    page.evaluate("crowdtell.flush(30000)")
    rows = job.answers(third, 2)
    assert [(row.views, row.repeats, row.browsers) for row in rows] == [(1, 0, 1)] * 2


def test_a_page_restored_by_the_back_button_goes_on_recording(job, playwright):
    browser = launch_chromium(playwright, ignore_default_args=["--disable-back-forward-cache"])
    page = browser.new_page()
    # Playwright loses track of a restored page, so the pages do the work themselves.
    job.pages["/away"] = ({}, "<script>setTimeout(() => history.back(), 600)</script>")
    script = """<script>
    const click = (selector) => document.querySelector(selector).click();
    const view = () => [1, 2].forEach(() => click("[data-ct-button]"));
    window.start = () => { view(); location = "/away" };
    onpageshow = ({persisted}) => {
      if (!persisted) return;
      view();
      crowdtell.submit("t1", `${performance.now() / 1000}`);
    };
    </script>"""
    job.open(page, form() + script)
    page.evaluate("setTimeout(start)")
    [row] = job.wait_for(None, lambda rows: rows[0].views == 2)
    browser.close()
    assert row.seconds < float(row.label) - 0.5


NEXT_TASK = """<script>
const show = () => {
  document.forms[0].reset();
  document.forms[0].dataset.ctTask = "t" + (localStorage.done ?? 0);
};
show();
onsubmit = (event) => {
  event.preventDefault();
  localStorage.done = Number(localStorage.done ?? 0) + 1;
  show();
};
</script>"""


def test_five_hundred_answers_each_arrive_once_through_every_kind_of_failure(
    job, chromium, open_page
):
    luck, network = random.Random(0), random.Random(1)
    job.fault = lambda _: network.choice([None] * 6 + [500, 503, "no reply", "unreachable"])
    url = job.publish(form() + NEXT_TASK)
    planned, mishaps = {}, Counter()
    for worker in ("ann", "bob"):
        page = open_page(chromium, viewport={"width": 400, "height": 200})
        page.goto(f"{url}?worker={worker}")
        context, offline = page.context, False
        spots = {
            s: center(page.locator(s)) for s in (BUTTON, "[value=yes]", "[value=no]", ".submit")
        }
        for task in range(250):
            label, views = luck.choice(["yes", "no"]), luck.randrange(3)
            planned[worker, f"t{task}"] = (label, views, 0, 0)
            for step in [BUTTON] * views + [f"[value={label}]"]:
                mishap = luck.choices([None, "network", "reload", "close"], [92, 4, 3, 1])[0]
                mishaps[mishap] += 1
                if mishap == "network":
                    context.set_offline(offline := not offline)
                elif mishap:
                    # A page cannot load offline, but what it left in the queue stays unsent.
                    page.close() if mishap == "close" else page.goto("about:blank")
                    context.set_offline(offline := False)
                    page = context.new_page() if mishap == "close" else page
                    page.goto(f"{url}?worker={worker}")
                page.mouse.click(*spots[step])
            page.mouse.click(*spots[".submit"])
        context.set_offline(False)
        until(lambda page=page: page.evaluate("crowdtell.flush(300)"), seconds=200)
        assert not page.evaluate(QUEUED)

    assert min(mishaps.values()) >= 5
    rows = job.rows()
    columns = ("label", "views", "repeats", "lost_events")
    assert {
        (r.worker, r.task): tuple(getattr(r, name) for name in columns) for r in rows
    } == planned
    stored = [(b.page.id, event.seq) for b in job.store.events(job.project) for event in b.events]
    sent = sum(len(json.loads(body)["events"]) for _, body in job.requests)
    assert len(set(stored)) == len(stored) < sent
