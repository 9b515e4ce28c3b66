"""The browser player, against pages of another origin and a real collector."""

import threading

import flask
import pytest
from click.testing import CliRunner
from werkzeug.serving import make_server

from crowdtell.cli import main
from crowdtell.collector import Store
from crowdtell.estimators import analyze
from crowdtell.rehearsal import hosted_job
from crowdtell.schema import InputError, answers_table
from crowdtell.server import running
from crowdtell.simulator import simulate
from crowdtell.simulator.browser import play

FOUR = ["careful", "expert", "spammer", "misunderstanding"]
FICKLE = {"changes": 2}
TEXT = "<p data-ct-reveal>Some text to read</p>"


def choices(kind, name, labels):
    return "".join(
        f'<label><input type="{kind}" name="{name}" value="{label}"> {label}</label>'
        for label in labels
    )


RADIOS = choices("radio", "label", ["positive", "negative", "neutral"])


@pytest.fixture(scope="module")
def collector(tmp_path_factory):
    db = tmp_path_factory.mktemp("player") / "crowdtell.db"
    with Store(db, create=True) as store, running(db) as served:
        yield db, store, served.url


@pytest.fixture
def site(collector, request):
    """A requester's own site: `body` is the page, and its form leads to a page with no snippet."""
    db, store, address = collector
    project, app = (
        store.projects.create(request.node.originalname + str(id(request))),
        flask.Flask("site"),
    )

    class Site:
        name, database, key, variant = project.name, db, project.key, "hold"
        body = (
            f'<form data-ct-task="TASK" action="/thanks">{TEXT}{RADIOS}<button>Send</button></form>'
        )

        def recorded(self):
            return answers_table(store.answers(project))

    site = Site()

    @app.get("/task")
    def task():
        return (
            f'<!doctype html><script src="{address}/crowdtell.js" data-project="{site.key}" '
            f'data-variants="{site.variant}" defer></script>'
        ) + site.body.replace("TASK", flask.request.args.get("id", "only"))

    app.get("/thanks", endpoint="thanks")(lambda: "<p data-ct-done>Thanks")
    app.get("/bare", endpoint="bare")(lambda: site.body)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02]).start()
    site.root = f"http://127.0.0.1:{server.port}"
    yield site
    server.shutdown()


def pair(**changes):
    return simulate(workers=2, tasks=2, answers_per_task=2, mix=["careful"], **changes)


def test_the_four_personas_give_the_plan_back(site):
    fidgety = {"decides": {"changes": 1}, "reads": {"rereads": 1}, "acts": {"pauses": 0.5}}
    crowd = simulate(
        seed=5,
        workers=4,
        answers_per_worker=3,
        answers_per_task=2,
        mix=FOUR,
        personas={"careful": fidgety},
    )
    plan = crowd.answers.set_index(["worker", "task"]).sort_index()
    assert set(crowd.workers["persona"]) == set(FOUR)
    assert set(plan["input_mode"]) == {"mouse", "touch", "keyboard"}
    assert {0, 1, 2} <= set(plan["views"])
    assert plan[["changes", "away_seconds"]].any().all()

    played = play(site.root + "/task?id={task}", crowd)

    recorded = site.recorded().set_index(["worker", "task"]).sort_index()
    exact = ["label", "views", "changes", "input_mode"]
    assert recorded[exact].to_dict() == plan[exact].to_dict()
    for name in ("seconds", "answer_seconds", "view_seconds", "away_seconds"):
        assert recorded[name].to_dict() == pytest.approx(plan[name].to_dict(), abs=0.05)
    assert played.truth.to_dict() == crowd.truth.to_dict()


@pytest.mark.parametrize("variant", ["toggle", "hover", "none"])
def test_it_works_a_page_of_many_tasks_with_its_own_ids_and_questions(site, variant):
    menu = '<select name="size"><option value=""><option>small<option>large</select>'
    fields = TEXT + choices("checkbox", "pets", ["cat", "dog", "fish"]) + menu
    tasks = "".join(f'<div data-ct-task="photo-{n}">{fields}</div>' for n in range(3))
    site.body = f'<form action="/thanks">{tasks}<button>Send</button></form>'
    site.variant = variant

    played = play(site.root + "/task", pair())

    assert len(played.answers) == 2 * 3 * 2
    assert set(played.truth.xs("size", level="question")) <= {"small", "large"}
    assert played.differences(site.recorded()).empty


def test_it_rates_on_scales_sliders_and_number_fields(site):
    scale = choices("radio", "stars", ["-1.0", "0", "+1", "unsure"])
    fields = '<input type="range" name="rude" min="1" max="3" step="0.5">'
    fields += '<input type="number" name="price" max="20" data-ct-answer>'
    site.body = site.body.replace(RADIOS, f'{fields}<p data-ct-kind="rating">{scale}</p>')

    played = play(site.root + "/task?id={task}", pair(personas={"careful": {"decides": FICKLE}}))

    recorded = site.recorded()
    assert (len(recorded), set(recorded["kind"])) == (2 * 2 * 3, {"rating"})
    assert played.differences(recorded).empty
    assert played.truth.xs("rude", level="question").between(1, 3).all()


def test_a_hosted_job_is_played_through_consent_and_practice(tmp_path):
    practice = tmp_path / "practice.csv"
    practice.write_text("task,text,gold\np1,Lovely,positive\n")
    crowd = pair()
    with hosted_job(crowd, consent="Agree?", practice=practice) as (link, name, db):
        played = play(link, crowd)
        with Store(db) as store:
            recorded = answers_table(store.answers(store.projects.named(name)))
    assert len(recorded) == 4
    assert played.differences(recorded).empty
    assert played.truth.to_dict() == crowd.truth.to_dict()


@pytest.mark.parametrize(
    "preset", ["emotions", "transcripts", "ratings", "ratings --set bounds=[0,100]"]
)
def test_the_command_hosts_a_job_when_given_no_page(tmp_path, preset):
    sizes = f"--preset {preset} --workers 2 --tasks 2 --answers-per-task 2"
    command = ["simulate", *sizes.split(), "--browser", "--out", str(tmp_path)]
    result = CliRunner().invoke(main, command)
    assert "recorded every answer as it was played" in result.output
    assert len((tmp_path / "answers.csv").read_text().splitlines()) == 1 + 4


def test_in_real_time_nothing_takes_less_than_planned(site):
    played = play(site.root + "/task", pair(pace=0.1), real_time=True)
    both = played.answers.merge(site.recorded(), on=["worker", "task", "label", "views"])
    assert len(both) == 2
    for name in ("seconds", "answer_seconds", "view_seconds"):
        assert (both[f"{name}_y"] > both[f"{name}_x"] - 0.02).all()


def test_the_command_fails_when_a_page_loses_answers(site, tmp_path):
    site.body = site.body.replace("<button>", "<button type=button onclick=\"location='/thanks'\">")
    command = (
        f"simulate --workers 1 --tasks 1 --answers-per-task 1 --submit text=Send --out {tmp_path}"
    )
    where = ["--browser", site.root + "/task", "--project", site.name, "--db", site.database]
    result = CliRunner().invoke(main, [*command.split(), *where])
    assert result.exit_code == 1
    assert "differ from those played" in result.output
    assert ",label," in (tmp_path / "differences.csv").read_text()


@pytest.mark.parametrize(
    ("path", "cause"),
    [("/bare", "snippet is not running"), ("/absent", "status 404")],
)
def test_a_miswired_page_is_named(site, path, cause):
    with pytest.raises(InputError, match=cause):
        play(site.root + path, pair(), at_once=1, patience=15)


def test_a_chatbots_user_and_a_program_that_reads_the_page_are_flagged(site):
    sure = {"decides": {"accuracy": 0.99}, "variety": 0}
    crowd = simulate(
        workers=2,
        tasks=11,
        answers_per_task=2,
        labels={"positive": 1, "negative": 1, "neutral": 1},
        mix=["assisted", "agent"],
        personas={"agent": sure},
    )
    play(site.root + "/task?id={task}", crowd)

    recorded = site.recorded()
    copies = [x.groupby("worker")["copies"].sum().to_dict() for x in (recorded, crowd.answers)]
    assert copies[0] == copies[1]
    workers = analyze(recorded, crowd.truth).workers.set_axis(crowd.workers["persona"])
    assert list(workers.index[workers["assisted"].str.contains("Copied")]) == ["assisted"]
    assert list(workers.index[workers["automation"].str.contains("revealed")]) == ["agent"]
