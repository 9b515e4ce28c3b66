"""Hosted pairs, from a list of items or given in a file."""

import re
from collections import Counter
from pathlib import Path
from statistics import mean

import pandas as pd
import pytest

from ..collector.helpers import batch, only_sqlite, post
from .helpers import Worker, analyzed, find, pool_of

PAIR = 'kind = "pair"\n'
GIVEN = "task,prompt,model_a,model_b,response_a,response_b,gold\n" + "".join(
    f"q{n},Prompt {n},old,new,Worth 1,Worth 2,{'B' * (n == 0)}\n" for n in range(12)
)


def listing(size):
    return "name,text\n" + "".join(f"i{n},Worth {n}\n" for n in range(size))


class Judge(Worker):
    """Prefers the item that says it is worth more."""

    def worths(self):
        return [int(n) for n in re.findall(r">Worth (\d+)<", self.look())]

    def judge(self, most=10_000):
        for done in range(most):
            if not (worths := self.worths()):
                return done
            self.answer("left" if worths[0] > worths[1] else "right")
        return most


def test_a_list_is_paired_evenly_with_sides_drawn_and_recorded(create, store, client):
    project = create(listing(10), PAIR + "comparisons_per_item = 8")
    ann = Judge(client, project, "ann")
    assert ann.worths() == ann.worths()
    assert not re.search(r"\bi\d\b", ann.look()), "names stay on the server"
    assert ann.judge(20) + Judge(client, project, "bob").judge() + ann.judge() == 40
    rows = list(store.answers(project))
    assert pool_of(store, project).complete
    assert all(row.kind == "pair" and row.label == max(row.left, row.right) for row in rows)
    assert 5 < sum(row.label == row.left for row in rows) < 35
    uses = Counter(name for row in rows for name in (row.left, row.right))
    assert 6 <= min(uses.values()) <= max(uses.values()) <= 10


def test_no_one_gets_the_same_two_items_twice(create, store, client):
    project = create(listing(3), PAIR)
    leaver = Judge(client, project, "leaver")
    assert leaver.task
    ann = Judge(client, project, "ann")
    assert ann.judge() == 3
    leaver.post(ct_action="stop")
    assert ann.judge() == 0
    assert len({frozenset((row.left, row.right)) for row in store.answers(project)}) == 3


@pytest.mark.parametrize(
    ("limit", "bought"), [("budget = 25", 25), ("cap = 7", 7), ("cap = 99", 12)]
)
def test_a_list_buys_its_budget_and_no_more_than_its_cap(create, store, client, limit, bought):
    project = create(listing(6), f"{PAIR}comparisons_per_item = 4\n{limit}")
    judges = [Judge(client, project, name) for name in "abc"]
    assert all(judge.task for judge in judges)
    assert sum(judge.judge() for judge in judges) == bought
    assert pool_of(store, project).complete
    assert Judge(client, project, "late").step == "finished"


def test_a_list_of_the_right_size_finishes(create, store, client, cli):
    project = create(listing(6), f"{PAIR}budget = 20\ntasks_per_worker = 5")
    assert "Buy 4 places" in cli("project", "show", "job")
    judges = [Judge(client, project, name) for name in "abcd"]
    assert [judge.judge(2) for judge in judges] == [2] * 4
    assert [judge.judge() for judge in judges] == [3] * 4
    assert pool_of(store, project).complete


def test_a_change_of_budget_says_what_it_buys_and_keeps_what_is_out(create, store, admin):
    project = create(listing(6), PAIR + "budget = 8")
    settings, ann = f"/admin/{project.key}/settings", Judge(admin, project, "ann")
    assert ann.judge() == 8
    assert "4 more answers" in admin.post(settings, data={"budget": 12}).text
    assert ann.step == "finished"
    assert admin.post(settings, data={"budget": 12, "agreed": 4}).status_code == 303
    task = ann.task
    assert admin.post(settings, data={"budget": 6}).status_code == 303
    assert ann.post(ct_task=task, label="tie").status_code == 303
    pool = pool_of(store, project)
    assert (pool.tasks, pool.spent, pool.untouched, pool.complete) == (9, 9, 0, True)
    assert "not for pairs from a list" in admin.post(settings, data={"answers_per_task": 3}).text


def test_items_that_are_added_to_a_list_are_paired_next(create, store, client, cli):
    project = create(listing(3), PAIR + "comparisons_per_item = 2")
    ann = Judge(client, project, "ann")
    assert ann.judge() == 3
    Path("items.csv").write_text(listing(5))
    assert "Added 2 new items" in cli("project", "update", "job", "--items", "items.csv")
    assert sorted(ann.worths()) == [3, 4]
    assert ann.judge() == 2


@only_sqlite
def test_an_item_that_never_displays_is_no_longer_paired(create, store, client):
    project = create(listing(6), PAIR + "comparisons_per_item = 40")
    judges = [Judge(client, project, f"w{n}") for n in range(14)]
    for judge in judges * 10:
        if 0 in judge.worths():
            judge.answer(ct_action="report", ct_content="failed")
        else:
            judge.judge(1)
    pool = pool_of(store, project)
    assert pool.complete
    assert 3 <= pool.undisplayed <= 5
    assert list(analyzed(store, project).ranking.index) == ["i5", "i4", "i3", "i2", "i1"]


def test_the_collector_names_the_sides_whatever_the_page_says(create, store, client):
    project = create(listing(2), PAIR + "tie = false")
    ann = Judge(client, project, "ann")
    task, worths = ann.task, ann.worths()

    def rejected(seq, label):
        answer = {"question": "label", "kind": "pair", "label": label, "left": "x", "right": "y"}
        submit = {"type": "submit", "seq": seq, "t": 1, "task": task, "answers": [answer]}
        return len(post(client, batch(project, [submit], worker="ann")).json["rejected"])

    assert [rejected(*each) for each in enumerate(["tie", "x", "i0", "right"])] == [1, 1, 1, 0]
    [row] = store.answers(project)
    assert [row.left, row.right, row.label] == [f"i{n}" for n in (*worths, worths[1])]
    assert ann.post(ct_task=task, label="right").status_code == 303
    assert 'data-step="repeated"' in ann.post(ct_task=task, label="left").text


@only_sqlite
def test_each_side_can_be_fetched_on_its_press(create, client):
    project = create(GIVEN, PAIR + "content_on_press = true")
    ann = Judge(client, project, "ann")
    sources = [find("(.*)", x) for x in re.findall('data-source="(.*?)"', ann.look())]
    assert not ann.worths()
    texts = [client.get(f"/work/{source}").json["text"] for source in sources]
    assert sorted(texts) == ["Worth 1", "Worth 2"]


@only_sqlite
def test_practice_tells_the_right_side_as_it_was_shown(create, client):
    Path("practice.csv").write_text("text_a,text_b,gold\nWorth 9,Worth 1,a\n")
    project = create(listing(4), PAIR + 'practice = "practice.csv"')
    for name in "abcdef":
        judge = Judge(client, project, name)
        first_is_better = judge.worths()[0] == 9
        page = judge.go_on(label="left")
        assert ("That is right" in page) == first_is_better
        assert f"The answer is <b>the {'first' if first_is_better else 'second'}" in page
    preview = client.post(f"/work/{project.key}?ct_preview", data={"ct_step": 0})
    assert preview.text.count(">Worth") == 2


@only_sqlite
@pytest.mark.parametrize(
    ("items", "options", "names"),
    [
        (GIVEN, [], {"old", "new"}),
        ("Question;Answer 1;Answer 2\nWhy?;So;Thus\n", [], {"Answer 1", "Answer 2"}),
        (
            "prompt,gpt,ours\nWhy?,So,Thus\n",
            ["--left-column=gpt", "--right-column=ours"],
            {"gpt", "ours"},
        ),
        ("left,right\nTea,Milk\nMilk,Juice\nJuice,Tea\n", [], {"Tea", "Milk", "Juice"}),
        (
            "left,right\nhttps://example.org/a.png,https://example.org/b.png\n",
            [],
            {"(left)", "(right)"},
        ),
        ("text\nTie\nHat\n", [], {"(Tie)", "Hat"}),
    ],
)
def test_pairs_compare_what_the_file_names(create, store, client, items, options, names):
    project = create(items, PAIR, *options)
    ann = Worker(client, project, "ann")
    assert ann.look().count("<img") == items.count(".png")
    ann.answer_all("left")
    assert {name for row in store.answers(project) for name in (row.left, row.right)} == names


@only_sqlite
@pytest.mark.parametrize(
    ("items", "toml", "message"),
    [
        (listing(1), "", "at least two items"),
        ("task,text\ntie,A tie\nhat,A hat\n", "", "cannot be an answer too"),
        (listing(5), "budget = 4", "each of the 5 items"),
        (listing(5), "budget = 2_000_000", "up to 1,000,000 pairs"),
        (listing(5), "target_confidence = 0.9", "not for pairs from a list"),
        (listing(5), 'labels = ["a", "b"]', "takes no `labels`"),
        (GIVEN, "comparisons_per_item = 5", "list of single items"),
        (GIVEN.replace("old", "new"), "", "compares 'new' with itself"),
        (GIVEN.replace(",B\n", ",both\n"), "", "not one of old, new, tie"),
        ("text,model_a,model_b,x,y\nWhy?,old,new,So,Thus\n", "", "--left-column and"),
        ("text_a,text_b\nOne,\n", "", "on the right, it has neither"),
    ],
)
def test_pairs_that_cannot_be_hosted_are_refused_with_the_cause(create, items, toml, message):
    assert message in create(items, PAIR + toml, fails=True)


@only_sqlite
def test_after_a_fit_the_pairs_are_close_in_rank(create, store, client, refit):
    project = create(listing(30), PAIR + "budget = 400")
    for name in "abcd":
        Judge(client, project, name).judge(40)
    refit(project)
    ann = Judge(client, project, "ann")
    gaps = []
    for _ in range(25):
        first, second = ann.worths()
        gaps.append(abs(first - second))
        ann.judge(1)
    assert mean(gaps) < 7.5  # that of random pairs is 10.3
    ranking = analyzed(store, project).ranking
    assert ranking["score"].corr(ranking.index.to_series().str[1:].astype(int)) > 0.8


def test_given_pairs_are_steered_audited_and_ranked(create, store, admin, refit):
    project = create(GIVEN.replace("Prompt 2", "Prompt 1"), PAIR + "budget = 30")
    for name in "abc":
        Judge(admin, project, name).judge()
        refit(project)
    assert pool_of(store, project).spent <= 30
    page = admin.get(f"/admin/{project.key}/audit").text
    assert "The second" in page
    assert "<bdi>new" not in page
    form = {"label": "left" if find(r">Worth (\d)", page) == "2" else "right", "kind": "pair"}
    assert (
        admin.post(
            find('<form method="post" action="([^"]*audit[^"]*)"', page), data=form
        ).status_code
        == 303
    )
    result = analyzed(store, project)
    assert list(result.ranking.index) == ["new", "old"]
    assert set(result.labels["label"]) == {"new"}
    prompts = result.answers.groupby("task")["prompt"].first()
    assert prompts["q1"] == prompts["q2"] != prompts["q3"]
    assert "ranking.csv" in admin.get(f"/admin/{project.key}/").text


@only_sqlite
@pytest.mark.parametrize("toml", [PAIR, "range = [0, 100]", "labels = [1, 2, 3, 4, 5]"])
def test_reports_alone_are_no_fault_of_the_data(create, store, admin, refit, cli, toml):
    project = create(listing(4), toml)
    Worker(admin, project, "ann").answer(ct_action="report")
    refit(project)
    assert "could not be fitted" not in admin.get(f"/admin/{project.key}/").text
    assert "only said “Not displayed”" in cli("analyze", "--project", "job", fails=True)


@only_sqlite
def test_a_list_may_be_judged_twice_over_with_a_reason(create, store, client, refit, cli):
    asked = {"why": "text", "best": "pair", "worst": "pair"}
    questions = "".join(f'[[questions]]\nname = "{n}"\nkind = "{k}"\n' for n, k in asked.items())
    project = create(listing(5), f"budget = 40\n{questions}")
    for name in "abc":
        judge = Judge(client, project, name)
        while worths := judge.worths():
            best, worst = ("left", "right") if worths[0] > worths[1] else ("right", "left")
            judge.post(
                ct_task=judge.task, best=best, worst=worst, why=f"{name} likes {max(worths)}"
            )
        refit(project)
    cli("export", "--project", "job", "--out", "answers.csv")
    for source in (["--project", "job"], ["answers.csv"]):
        cli("analyze", *source, "--out", "results")
        leaders = pd.read_csv("results/ranking.csv").query("rank == 1")
        assert dict(leaders[["question", "item"]].to_numpy()).items() >= {
            ("best", "i4"),
            ("worst", "i0"),
        }
