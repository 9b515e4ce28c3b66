"""Pages that we have never seen."""

import base64
import hashlib

import pytest

from crowdtell.sdk_js import STYLE

from .hands import BUTTON, is_shown
from .harness import ROOT, STAY, TEXT, bundled, form, needs_node

REACT_APP = """
import {StrictMode, useState} from "react";
import {createRoot} from "react-dom/client";
import {start} from "crowdtell";

start(window.options);

function App() {
  const [number, setNumber] = useState(0);
  const [label, setLabel] = useState();
  function submit(event) {
    event.preventDefault();
    setNumber(number + 1);
    setLabel();
  }
  if (number === 3) return <p>All done.</p>;
  // The second task reuses the first one's elements; the third gets new ones.
  return (
    <form key={number === 2} data-ct-task={`t${number}`} onSubmit={submit}>
      {label && <b>You chose {label}.</b>}
      <p data-ct-reveal style={{color: label && "gray"}}>{"word ".repeat(number + 1)}</p>
      {["yes", "no"].map((value) => (
        <input key={value} type="radio" name="label" value={value}
          checked={label === value} onChange={() => setLabel(value)} />
      ))}
      <button className="submit">Submit</button>
    </form>
  );
}
createRoot(document.querySelector("main")).render(<StrictMode><App /></StrictMode>);
"""


@needs_node
def test_react_with_the_es_module(job, page, mouse):
    job.pages["/app.js"] = ({"Content-Type": "text/javascript"}, bundled(REACT_APP))
    complaints = []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    options = f'{{project: "{job.project.key}", collector: "{job.relay}"}}'
    app = f'<main></main><script>options = {options}</script><script src="/app.js"></script>'
    job.open(page, app, head="")
    for views in (1, 2, 0):
        assert not is_shown(page)
        mouse.pick("[value=no]")
        for _ in range(views):
            with mouse.holding():
                assert is_shown(page)
        mouse.answer("yes")
    rows = job.answers(page, 3)
    assert [(r.task, r.label, r.views, r.changes, r.chars) for r in rows] == [
        ("t0", "yes", 1, 1, 4),
        ("t1", "yes", 2, 1, 9),
        ("t2", "yes", 0, 1, 14),
    ]
    assert [event["task"] for event in job.events() if event["type"] == "show"].count("t0") == 1
    assert (page.locator(BUTTON).count(), complaints) == (0, [])


def work(scope):
    scope.locator(BUTTON).click()
    scope.locator("[value=yes]").click()
    scope.locator(".submit").click()


def test_a_sandboxed_frame_of_another_origin_with_no_storage(job, page):
    inner = job.publish(form() + STAY, path="/inner").replace("127.0.0.1", "localhost")
    frame = f'<iframe sandbox="allow-scripts allow-forms" src="{inner}?workerId=ann"></iframe>'
    job.open(page, frame, head="")
    assert (
        page.frames[1].evaluate("try { localStorage } catch ({name}) { name }") == "SecurityError"
    )
    work(page.frames[1])
    row = job.answer(page)
    assert (row.worker, row.views, row.browsers) == ("ann", 1, None)


@pytest.mark.parametrize(
    "breakage",
    [
        """for (const area of [localStorage, sessionStorage])
          for (let size = 2 ** 23; size >= 1; size /= 2)
            try { area.filler = (area.filler ?? "") + "x".repeat(size) } catch {}""",
        """for (const area of ["localStorage", "sessionStorage"])
          Object.defineProperty(window, area, {value: new Proxy({}, {get: () => "{not JSON"})})""",
        "delete Crypto.prototype.randomUUID; delete AbortSignal.timeout",
    ],
    ids=["storage full", "storage corrupt", "plain HTTP in an older browser"],
)
def test_a_browser_that_lacks_something(job, page, breakage):
    page.add_init_script(breakage)
    job.open(page, form())
    work(page)
    page.wait_for_url("**/done?*")
    assert job.answer(page).views == 1


@pytest.mark.parametrize("made", ["before the script", "after the script", "closed"])
def test_a_shadow_root(job, page, made):
    attach = f"""() => {{
      window.root = host.attachShadow({{mode: "{"closed" if made == "closed" else "open"}"}});
      root.innerHTML = `{form()}`;
      root.addEventListener("submit", (event) => event.preventDefault());
    }}"""
    early = f"<script>({attach})()</script>" if made != "after the script" else ""
    job.open(page, f'<div id="host"></div>{early}')
    page.evaluate({"after the script": attach, "closed": "crowdtell.observe(root)"}.get(made, "0"))
    for selector in (BUTTON, "[value=no]", "[value=yes]", ".submit"):
        page.evaluate_handle("(s) => root.querySelector(s)", selector).click()
    row = job.answer(page)
    assert (row.label, row.views, row.changes) == ("yes", 1, 1)


def test_a_strict_content_security_policy_with_the_documented_hash(job, page, mouse):
    digest = base64.b64encode(hashlib.sha256(STYLE.encode()).digest()).decode()
    manual = (ROOT / "docs/snippet.md").read_text(encoding="utf-8")
    assert f"'sha256-{digest}'" in manual
    assert STYLE in manual
    policy = (
        f"default-src 'none'; script-src {job.relay}/; connect-src {job.relay}/; "
        f"style-src 'sha256-{digest}'; require-trusted-types-for 'script'"
    )
    violations = []
    page.on("console", lambda message: violations.append(message.text))
    head = f"{job.tag()}<style>{STYLE}</style>"
    job.open(page, form(), head=head, headers={"Content-Security-Policy": policy})
    assert not is_shown(page)
    with mouse.holding():
        assert is_shown(page)
    mouse.answer()
    page.wait_for_url("**/done?*")
    assert (job.answer(page).views, violations) == (1, [])


def test_included_twice_and_before_the_body_it_runs_once(job, page):
    head = job.tag().replace(" defer", "") + job.tag()
    job.open(page, f'<a id="crowdtell"></a>{form()}{STAY}', head=head)
    work(page)
    row = job.answer(page)
    assert (page.locator(BUTTON).count(), row.views, row.repeats) == (1, 1, 0)


def test_nothing_is_thrown_into_the_page(job, page):
    """The `page` fixture fails on any uncaught error."""
    page.add_init_script("fetch = () => { throw new Error('blocked') }")
    job.open(page, f"<p data-ct-reveal>{TEXT}</p><div data-ct-task></div>{form()}")
    page.evaluate("""async () => {
      for (const junk of [undefined, null, Symbol(), Object.create(null), () => {}]) {
        for (const name of ["show", "choose", "submit", "observe", "flush"]) {
          const result = crowdtell[name](name === "flush" ? 0 : junk, junk);
          await result;
        }
      }
    }""")
    work(page)
    page.wait_for_url("**/done?label=yes")
