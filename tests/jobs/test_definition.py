import re
from functools import partial
from pathlib import Path

import pytest

from crowdtell.jobs.definition import define_job
from crowdtell.schema import InputError

from ..collector.helpers import only_sqlite
from .helpers import Worker, find, host_job, pool_of

ITEMS = "task,text,gold\n007,First,\nb,Second, YES\n"
TOML = 'items = "items.csv"\nlabels = ["yes", "no"]\n'


@pytest.fixture
def define(tmp_path):
    def run(toml=TOML, items=ITEMS):
        (tmp_path / "items.csv").write_text(items, encoding="utf-8")
        (tmp_path / "job.toml").write_text(toml, encoding="utf-8")
        return define_job(tmp_path / "job.toml")

    return run


@only_sqlite
def test_the_first_address_printed_is_the_link_and_opens_on_the_first_task(cli, store, client):
    Path("items.csv").write_text("task,text\na,First\nb,Second\n")
    printed = cli("project", "create", "job", "--items", "items.csv", "--labels", "yes, no")
    link = re.search(r"http://\S+", printed)[0]
    assert find('data-ct-task="(.*?)"', client.get(f"{link}?worker=w").text) == "a"
    assert link in cli("project", "show", "job")


def test_an_image_is_kept_in_the_store_under_a_name_that_tells_nothing(cli, store, client):
    Path("cat.png").write_bytes(b"\x89PNG pixels")
    Path("items.csv").write_text("task,image\na,cat.png\n")
    cli("project", "create", "job", "--items", "items.csv", "--labels", "x,y")
    Path("cat.png").unlink()
    page = Worker(client, store.projects.named("job"), "ann").look()
    assert "cat.png" not in page
    image = client.get("/work/" + find('<img src="(.*?)"', page))
    assert (image.data, image.mimetype) == (b"\x89PNG pixels", "image/png")


@only_sqlite
def test_a_refused_job_leaves_no_project(cli, store):
    Path("items.csv").write_text("task,image\na,gone.png\n")
    cli("project", "create", "job", "--items", "items.csv", "--labels", "x,y", fails=True)
    assert store.projects.all() == []


@pytest.mark.parametrize(
    "items",
    [
        "\ufeffTask;Text;Gold\r\n007;First;\r\n\r\nb;Second;yes\r\n",
        "My items\n\ntask\ttext\tgold\n007\tFirst\t\nb\tSecond\tYes\n",
    ],
)
def test_items_read_the_same_however_they_were_saved(define, items):
    clean = define()[1]
    assert [(item.task, item.gold) for item in clean] == [("007", {}), ("b", {"label": "yes"})]
    assert define(items=items)[1] == clean


@pytest.mark.parametrize(
    ("settings", "items", "expected"),
    [
        ("", "Ticket ID,Ticket text,Gold label\nx,A,\ny,B,no\n", ["x", "y"]),
        ("", "User ID,Review,gold\nu,A,\nu,B,no\n", ["1", "2"]),
        ('text_column = "item"\ngold_column = "Right"', "item,right\nA,\nB,no\n", ["1", "2"]),
    ],
)
def test_columns_are_found_or_named_and_ids_are_optional(define, settings, items, expected):
    found = [(item.task, item.text, item.role) for item in define(TOML + settings, items)[1]]
    assert found == [(expected[0], "A", "task"), (expected[1], "B", "gold")]


@only_sqlite
def test_creating_says_what_was_read_and_a_typo_can_be_mended(cli, store, client):
    Path("items.csv").write_text("task,text,Right\na,First,x\nb,Second,\n")
    create = partial(cli, "project", "create", "job", "--items", "items.csv", "--labels")
    printed = create('Shiping,"Bug, crash"')
    assert "Columns not used: 'Right'" in printed
    assert "'Shiping', 'Bug, crash'" in printed
    ann = Worker(client, store.projects.named("job"), "ann")
    assert ann.task == "a"
    assert "--replace" in create("Shipping,Bug", fails=True)
    create("Shipping,Bug", "--replace")
    assert ann.answer("Shipping") == "a"
    assert "has answers" in create("x,y", "--replace", fails=True)
    assert ann.answer_all("Bug") == ["b"]


@only_sqlite
def test_a_file_that_has_grown_is_read_by_the_same_columns(cli, store, client):
    Path("i.csv").write_text("user_id,name,text,gold\n17,x,no,\n18,y,no,\n")
    cli("project", "create", "job", "--items", "i.csv", "--labels", "a,b", "--text-column", "name")
    Path("i.csv").write_text("user_id,name,text,gold\n17,x,no,\n18,y,no,\n17,z,no,\n")
    assert "repeat: '17'" in cli("project", "update", "job", "--items", "i.csv", fails=True)
    Path("i.csv").write_text("user_id,name,text,gold\n17,x,no,a\n")
    assert "or gold" in cli("project", "update", "job", "--items", "i.csv", fails=True)
    Path("i.csv").write_text("user_id,name,text,gold\n17,x,no,\n19,z,no,\n")
    assert "Added 1 new" in cli("project", "update", "job", "--items", "i.csv")


@only_sqlite
def test_a_job_that_a_worker_has_begun_is_not_replaced(cli, store, client):
    Worker(client, host_job(store, consent="May we?"), "ann").go_on()
    Path("i.csv").write_text("text\nFirst\n")
    command = ("project", "create", "job", "--items", "i.csv", "--labels", "a,b", "--replace")
    assert "such as 'ann'" in cli(*command, fails=True)


@pytest.mark.parametrize("settings", [{}, {"target_confidence": 0.9}])
def test_a_running_job_takes_more_items(cli, store, client, settings):
    project = host_job(store, 1, gold=1, answers_per_task=1, **settings)
    ann = Worker(client, project, "ann")
    assert "t1" in ann.answer_all()
    Path("more.csv").write_text("task,text\nt1,Text of t1\nt2,New\n")
    assert "Added 1 new item" in cli("project", "update", "job", "--items", "more.csv")
    assert set(ann.answer_all()) - {"g1"} == {"t2"}
    Path("more.csv").write_text("task,text\nt3,Newer\nt2,Changed\n")
    assert "'t2'" in cli("project", "update", "job", "--items", "more.csv", fails=True)
    assert pool_of(store, project).tasks == 2


def test_each_question_has_a_gold_column(define):
    toml = """items = "items.csv"
    [[questions]]
    name = "stars"
    labels = [1, 2, 3]
    [[questions]]
    name = "topics"
    kind = "multi"
    labels = ["food", "price"]"""
    _, items = define(toml, "task,text,gold_stars,gold_topics\na,A,,\nb,B,2,price|food\nc,C,1,[]\n")
    assert [item.gold for item in items] == [
        {},
        {"stars": "2", "topics": ["food", "price"]},
        {"stars": "1", "topics": []},
    ]


@pytest.mark.parametrize(
    ("toml", "items", "cause"),
    [
        (TOML, "task,wording\na,A\n", "--text-column"),
        (TOML + 'gold_column = "truth"', ITEMS, "no column 'truth'"),
        (TOML, "task,text\na,A\na,B\n", "repeat: 'a'"),
        (TOML, "task,text\na,A\nb,\n", "item 2 ('b'): it has neither text nor an image"),
        (TOML, "task,text,gold\na,A,\nb,B,maybe\n", "'maybe' is not among the labels"),
        (TOML, "task,text,gold\na,A,yes\n", "nothing left to label"),
        (TOML, "task,image\na,notes.txt\n", "no web address"),
        (TOML + "answer_per_task = 2", ITEMS, "try `answers_per_task`"),
        (TOML + "target_confidence = 95", ITEMS, "such as 0.9"),
        (TOML + "budget = 1", "task,text\na,A\nb,B\n", "less than one for each"),
        (TOML + "retrain = true", ITEMS, "needs a practice round"),
        (TOML + 'practice = "items.csv"', ITEMS, "missing from the column 'gold'"),
        (TOML + 'completion_url = "javascript:alert(1)"', ITEMS, "must start with https://"),
        (TOML + 'kind = "several"', ITEMS, "one of single, multi"),
        (TOML + "title = ", ITEMS, "not TOML"),
        ('items = "items.csv"', ITEMS, "needs labels"),
        ('items = "items.csv"\nlabels = ["yes", "Yes"]', ITEMS, "'Yes' repeats 'yes'"),
        ('labels = ["yes", "no"]', ITEMS, "needs a file of items"),
    ],
)
def test_a_fault_is_named(define, toml, items, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        define(toml, items)
