import math
import re
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdtell.schema import COLUMNS, Batch, answers_table, reduce_events
from crowdtell.schema import events as ev

NOON = 1_800_000_000_000
HOUR = 3_600_000
TIMES = ["seconds", "answer_seconds", "view_seconds", "away_seconds"]


def show(t, task="a"):
    return ev.Show(0, t, task, 40, True)


def choose(t, label, task="a"):
    return ev.Choose(0, t, task, "label", label)


def submit(t, label="yes", task="a", others=(), **fields):
    kind = "multi" if isinstance(label, list) else "single"
    return ev.Submit(0, t, task, [ev.Answer("label", kind, label), *others], **fields)


def view(start, end, task="a"):
    return ev.Reveal(0, start, task), ev.Conceal(0, end, task)


def load(*events, origin=NOON, behind=None, **page):
    numbered = [msgspec.structs.replace(event, seq=seq) for seq, event in enumerate(events)]
    clocks = () if behind is None else (origin, origin + behind)
    return Batch(1, "key", ev.Page(f"p{origin}", "ann", origin, **page), numbered, *clocks)


def rows(*batches):
    return list(reduce_events(batches))


def pick(row, *names):
    return [getattr(row, name) for name in names]


USUAL = [show(1000), *view(2000, 4500), choose(5000, "yes"), submit(6000)]


def test_every_behavior_of_an_answer():
    [row] = rows(
        load(
            show(1000),
            *view(2000, 4500),
            choose(5000, "no"),
            ev.Activity(0, 5000, "a", 100, 20, 3, 1, 2),
            ev.Away(0, 6000),
            ev.Back(0, 8000),
            *view(8000, 8250),
            choose(9000, "yes"),
            ev.Activity(0, 9000, "a", 50, copies=1),
            submit(11_000, input_mode="touch", automated=False),
            variant="hold",
            batch="pilot",
            browser="b",
        )
    )
    assert msgspec.structs.asdict(row) == {
        "task": "a",
        "worker": "ann",
        "label": "yes",
        "question": "label",
        "kind": "single",
        "left": None,
        "right": None,
        "submitted_at": NOON + 11_000,
        "variant": "hold",
        "input_mode": "touch",
        "batch": "pilot",
        "repeats": 0,
        "browsers": 1,
        "seconds": 10,
        "answer_seconds": 8,
        "changes": 1,
        "views": 2,
        "view_seconds": 2.75,
        "chars": 40,
        "away_seconds": 2,
        "pointer_pixels": 150,
        "scroll_pixels": 20,
        "keys": 3,
        "pastes": 1,
        "copies": 3,
        "automated": False,
        "lost_events": 0,
    }


def test_what_was_not_recorded_is_missing_and_a_button_never_pressed_is_zero():
    bare, plain, unpressed = rows(
        load(submit(5), ev.Show(0, 5, "b"), submit(9, task="b"), show(9, "c"), submit(9, task="c"))
    )
    assert pick(bare, *TIMES, "views", "changes", "keys", "chars") == [None] * 8
    assert pick(plain, "seconds", "views", "view_seconds") == [0.004, None, None]
    assert pick(unpressed, "views", "view_seconds") == [0, 0]


def test_an_attempt_adds_up_across_page_loads_without_the_time_between():
    first = load(show(0), choose(500, "no"), ev.Reveal(0, 1000, "a"), ev.Leave(0, 3000))
    [row] = rows(load(*USUAL, origin=NOON + HOUR), first)
    assert pick(row, "seconds", "answer_seconds", "views", "view_seconds") == [8, 7, 2, 4.5]
    assert row.changes == 1


def test_time_counts_toward_one_task_at_once():
    events = show(0), show(1000, "b"), show(4000), submit(4500), submit(9000, task="b")
    assert [row.seconds for row in rows(load(*events))] == [1.5, 3]


def test_only_unticking_changes_a_multi_select():
    ticks = [["x"], ["x", "y"], ["y"], ["z", "y"]]
    [row] = rows(load(show(0), *(choose(1, tick) for tick in ticks), submit(2, ["y", "z"])))
    assert row.changes == 1


def test_an_answer_that_was_not_seen_chosen_has_no_time_of_choice():
    [row] = rows(load(show(0), choose(1000, "no"), submit(2000, "yes")))
    assert pick(row, "seconds", "answer_seconds", "changes") == [2, None, None]


def test_previews_give_no_answers():
    assert rows(load(*USUAL, preview=True)) == []


def test_submits_are_ordered_by_their_time_and_not_by_when_their_tab_was_opened():
    older_tab = load(show(0), submit(HOUR, "no"))
    [row] = rows(older_tab, load(*USUAL, ev.Done(0, 6000), origin=NOON + 1000))
    assert pick(row, "label", "seconds", "repeats") == ["yes", 5, 1]


def test_the_first_release_counted_no_copies():
    assert rows(load(show(0), ev.Activity(0, 0, "a"), submit(1)))[0].copies is None


def turn(t, task, replaces):
    return ev.Show(0, t, task, replaces=replaces)


WHY = [ev.Answer("why", "text", "Because")]
STANDS, IS_REPLACED = ["no", 1, 1], ["yes", 2, 0]


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ([], IS_REPLACED),
        ([ev.Accept(0, 1000, "a"), ev.Leave(0, 1000)], IS_REPLACED),
        ([turn(1000, "b", False), choose(1500, "no", "b")], IS_REPLACED),
        ([show(1000, "b")], IS_REPLACED),
        ([turn(1000, "earlier", True), submit(1500, task="earlier")], IS_REPLACED),
        ([submit(1001, task="b")], IS_REPLACED),
        ([submit(1500, task="b")], STANDS),
        ([turn(1000, "b", True)], STANDS),
        ([ev.Done(0, 1000)], STANDS),
    ],
    ids=[
        "nothing",
        "the task gone for a while",
        "a task beside it",
        "a task beside it, in an old log",
        "back to an answered task",
        "a task in the same form",
        "a new task submitted",
        "a new task in its place",
        "the end",
    ],
)
def test_the_last_submit_before_moving_on_stands(between, expected):
    earlier = load(submit(0, task="earlier"), origin=NOON - HOUR)
    events = show(0), submit(1000, "no", tentative=True), *between, show(2000), submit(3000)
    [row] = [row for row in rows(earlier, load(*events)) if row.task == "a"]
    assert pick(row, "label", "seconds", "repeats") == expected


@pytest.mark.parametrize(("second", "label"), [("b", "no"), ("a", "yes")])
def test_in_an_old_log_a_page_load_without_the_task_is_moving_on(second, label):
    loads = [[show(0), submit(1000, "no")], [show(0, "c"), show(1, second)], USUAL]
    assert (
        rows(*(load(*own, origin=NOON + n * HOUR) for n, own in enumerate(loads)))[0].label == label
    )


def test_an_answer_that_was_taken_back_goes_with_its_submit():
    assert [row.question for row in rows(load(submit(0, others=WHY), submit(900)))] == ["label"]


def test_a_tasks_questions_may_come_one_at_a_time():
    first, second = rows(load(*USUAL, show(7000), ev.Submit(0, 9000, "a", WHY)))
    assert [first.seconds, second.seconds] == [5, 2]


def test_the_same_answer_sent_again_changes_nothing():
    assert rows(load(*USUAL), load(submit(0), origin=NOON + HOUR)) == rows(load(*USUAL))


def on_hosted_page(label, opened, received):
    batch = load(show(0), submit(1000, label), origin=NOON + opened, hosted=True)
    return msgspec.structs.replace(batch, received=NOON + received)


@pytest.mark.parametrize(
    ("batches", "expected"),
    [
        ([on_hosted_page("yes", 0, 1100), on_hosted_page("no", 2000, 3100)], ["yes", 1, 1]),
        ([on_hosted_page("yes", 0, HOUR), on_hosted_page("no", 2000, 3100)], ["no", 2, 0]),
        ([on_hosted_page("yes", 0, HOUR), load(submit(0, "no"), origin=NOON + 5000)], ["no", 1, 0]),
        ([on_hosted_page("yes", 0, HOUR), load(submit(0), origin=NOON + 500)], ["yes", 1, 0]),
    ],
    ids=["twice", "the first came late", "another answer in the form", "the same in the form"],
)
def test_on_a_hosted_page_the_first_answer_to_arrive_stands(batches, expected):
    [row] = rows(*batches)
    assert pick(row, "label", "seconds", "repeats") == expected


@pytest.mark.parametrize("t", [-1, math.nan, math.inf, 1e15, 1500, 7000])
def test_an_impossible_time_leaves_times_missing_and_the_rest_intact(t):
    events = [show(1000), *view(2000, t), choose(5000, "yes"), submit(6000)]
    later = load(show(0, "b"), submit(2000, task="b"), origin=NOON + HOUR)
    row, other = rows(load(*events), later)
    assert pick(row, *TIMES, "submitted_at") == [None] * 5
    assert pick(row, "label", "views", "changes") == ["yes", 1, 0]
    assert other.seconds == 2


def test_an_impossible_time_does_not_reorder_submits():
    [row] = rows(load(show(-1), submit(1000, "yes"), show(1000), submit(500, "no")))
    assert pick(row, "label", "repeats") == ["no", 0]


@pytest.mark.parametrize("origin", [-5, 0, math.nan, 1e300])
def test_an_impossible_date_is_missing_and_durations_stand(origin):
    [row] = rows(load(*USUAL, origin=origin))
    assert row.seconds == 5
    assert row.submitted_at is None


@pytest.mark.parametrize(
    "evidence",
    [{"skew": 2 * HOUR}, {"behind": 2 * HOUR}, {"behind": 2 * HOUR, "browser": "phone"}],
)
def test_a_slow_clock_does_not_put_a_later_submission_first(evidence):
    later = load(show(0), submit(1000, "no"), origin=NOON - HOUR, **evidence)
    [row] = rows(load(*USUAL, behind=80), later)
    assert pick(row, "label", "repeats") == ["no", 0]
    assert rows(later)[0].submitted_at == NOON + HOUR + 1000


def test_a_slow_request_does_not_reorder_a_browsers_page_loads():
    first = load(*USUAL, behind=HOUR + 30_000)
    second = load(show(0), submit(1000, "no"), origin=NOON + 7000, behind=HOUR)
    assert rows(first, second)[0].label == "no"


@pytest.mark.parametrize("missing", range(4))
def test_a_missing_event_is_counted_and_leaves_behavior_missing(missing):
    batch = load(*USUAL, show(6000, "b"), submit(7000, task="b"))
    del batch.events[missing]
    row, other = rows(batch)
    assert pick(row, "label", "lost_events") == ["yes", 1]
    assert pick(row, *TIMES, "views", "changes") == [None] * 6
    assert pick(other, "seconds", "lost_events") == [1, 0]


def test_events_that_a_lost_event_stands_in_for_are_counted_once():
    batch = load(*USUAL)
    batch.events[:4] = [ev.Lost(0, 1000, "a", 4)]
    assert pick(rows(batch)[0], "lost_events", "seconds") == [4, None]


@pytest.mark.parametrize(
    ("minutes", "expected"),
    [
        ({"laptop": [0, 1], "phone": [2, 3]}, [1, 1, 1, 1]),
        ({"laptop": [0, 2], "phone": [1, 3]}, [1, 2, 2, 1]),
        ({"laptop": [0, 60], "phone": [1]}, [1, 1, 1]),
    ],
    ids=["a handover", "at once", "back much later"],
)
def test_browsers_counts_those_at_work_at_once(minutes, expected):
    loads = (
        load(submit(0, task=f"t{minute}"), origin=NOON + minute * 60_000, browser=browser)
        for browser, own in minutes.items()
        for minute in own
    )
    assert [row.browsers for row in rows(*loads)] == expected


def test_the_table_has_question_only_where_one_task_asks_several():
    own_names = [ev.Submit(0, 0, task, [ev.Answer(f"q_{task}", "single", "x")]) for task in "ab"]
    assert "question" not in answers_table(rows(load(*own_names)))
    assert list(answers_table(rows(load(submit(0, others=WHY))))["question"]) == ["label", "why"]
    assert answers_table([]).empty


@pytest.mark.parametrize(("names", "several"), [(["q2", "q15"], False), (["mood", "topic"], True)])
def test_a_task_s_place_in_a_shared_form_does_not_split_its_answers(names, several):
    events = [[ev.Submit(0, 0, "a", [ev.Answer(name, "single", "x")])] for name in names]
    batches = [Batch(1, "key", ev.Page("p", f"w{n}", NOON), own) for n, own in enumerate(events)]
    assert ("question" in answers_table(rows(*batches))) is several


def test_a_long_table_has_the_same_types_where_a_stretch_of_it_is_missing():
    [bare], [full] = rows(load(submit(0), origin=0)), rows(load(*USUAL, variant="hold"))
    short, long = answers_table([bare, full]), answers_table([bare] * 12_000 + [full])
    assert long.dtypes.to_dict() == short.dtypes.to_dict()
    assert long.index[-1] == 12_000


tasks = st.sampled_from("ab")
times = st.floats() | st.integers(0, 9000)
any_event = st.one_of(
    st.builds(show, times, tasks),
    st.builds(choose, times, st.none() | tasks | st.lists(tasks), tasks),
    st.builds(submit, times, tasks, tasks, tentative=st.booleans(), corrects=st.booleans()),
    st.builds(ev.Submit, st.just(0), times, tasks, st.just([])),
    st.builds(ev.Lost, st.just(0), times, tasks, st.integers(0, 3)),
    *(st.builds(kind, st.just(0), times, tasks) for kind in (ev.Reveal, ev.Conceal, ev.Accept)),
    *(st.builds(kind, st.just(0), times) for kind in (ev.Away, ev.Back, ev.Leave, ev.Done)),
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(any_event, max_size=12), st.booleans())
def test_any_events_give_an_answer_for_each_submitted_task_and_no_impossible_time(events, in_order):
    if in_order:
        events = [msgspec.structs.replace(e, t=100 * seq) for seq, e in enumerate(events)]
    answers = rows(load(*events))
    submitted = {event.task for event in events if isinstance(event, ev.Submit) and event.answers}
    assert sorted(row.task for row in answers) == sorted(submitted)
    for row in answers:
        assert all(
            getattr(row, name) is None or 0 <= getattr(row, name) <= row.seconds for name in TIMES
        )


@pytest.mark.parametrize(
    ("left", "right", "label", "named"),
    [
        ("x", "y", "y", "y"),
        ("x", "y", "left", "x"),
        ("x", "y", "tie", "tie"),
        ("right", "left", "left", "left"),
    ],
)
def test_a_pair_is_answered_with_an_item_or_its_side(left, right, label, named):
    answer = ev.Answer("label", "pair", label, left, right)
    table = answers_table(rows(load(show(0), choose(5, label), ev.Submit(0, 9, "a", [answer]))))
    found = table.loc[0, ["kind", "left", "right", "label", "changes"]].tolist()
    assert found == ["pair", left, right, named, 0]
    assert "left" not in answers_table(rows(load(*USUAL)))


@pytest.mark.parametrize(
    ("parts", "views"), [([], 0), ([1, 1], 0), ([1, 2, 1], 1), ([2, 1] * 2, 2)]
)
def test_a_pair_has_the_views_of_the_side_viewed_least(parts, views):
    reveals = [ev.Reveal(0, 1000 + n, "a", part) for n, part in enumerate(parts)]
    [row] = rows(load(show(0), *reveals, submit(3000, parts=2)))
    assert (row.views, row.view_seconds) == (views, 2 if parts else 0)


def test_the_manual_describes_every_column_and_event():
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    types = [event.__struct_config__.tag for event in ev.Event.__subclasses__()]
    assert {*COLUMNS, *types} <= set(re.findall(r"`(\w+)`", manual))
