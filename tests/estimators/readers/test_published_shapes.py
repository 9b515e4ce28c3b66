"""One invented crowd, saved in the shapes that published annotation sets have.

Each shape is read rightly with no options, or refused with a first command that reads it rightly.
"""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from crowdtell.cli import main

TASKS, WORKERS, EACH = 40, 6, 3
NAMES = np.array(["ann", "bob", "cy", "di", "ed", "flo"])
PETS = np.array(["cat", "dog", "fox"])
PLAIN, UNCLEAR = {}, {}


def crowd(each=EACH):
    rng = np.random.default_rng(0)
    task = np.arange(TASKS).repeat(each)
    who = np.concatenate([rng.permutation(WORKERS)[:each] for _ in range(TASKS)])
    truth = rng.integers(3, size=TASKS)[task]
    code = np.where(rng.random(len(task)) < 0.65, truth, rng.integers(3, size=len(task)))
    table = pd.DataFrame({"t": task, "n": who + 1, "who": NAMES[who], "code": code})
    return table.assign(
        pet=PETS[code],
        truth=PETS[truth],
        says=[f"Picture number {t}, of an animal in a field" for t in task],
        noise=rng.random(len(task)).round(3),
        slot=table.groupby("t").cumcount() + 1,
    )


C, FULL = crowd(), crowd(WORKERS)
BY_TASK = [rows for _, rows in C.groupby("t")]
ITEMS = C.groupby("t")[["says", "truth"]].first()


def plain(shape):
    PLAIN[shape.__name__] = shape


def unclear(shape):
    UNCLEAR[shape.__name__] = shape


def csv(table=None, **columns):
    return {"a.csv": (pd.DataFrame(columns) if table is None else table).to_csv(index=False)}


def lines(records):
    return {"a.jsonl": "\n".join(json.dumps(record, default=int) for record in records)}


def document(value):
    return {"a.json": json.dumps(value, default=int)}


def grid(answers=C, columns="who", values="pet"):
    return answers.pivot(index="t", columns=columns, values=values)


def sizes(tasks=TASKS, workers=WORKERS, answers=TASKS * EACH, labels=PETS):
    return tasks, workers, answers, set(map(str, labels))


ALL = sizes(answers=TASKS * WORKERS)
CODED = sizes(labels="012")
NAMELESS = sizes(workers=TASKS * EACH)


@plain
def an_id_of_the_sets_own():
    return csv(rev_id=C.t + 900, worker_id=C.n, animal=C.pet), sizes()


@plain
def a_threads_id_and_the_raters_traits():
    ids = {"text": C.says, "id": "c" + C.t.astype(str), "link_id": C.t // 4, "author": C.t % 7}
    return csv(**ids, rater_id=C.n, rater_age=C.n * 9, gender=C.n % 2, animal=C.pet), sizes()


@plain
def a_flag_for_each_label():
    flags = {pet: (C.pet == pet) * 1 for pet in PETS}
    return csv(id=C.t, created_utc=C.t + 1.5e9, is_test=C.t % 2, rater_id=C.n, **flags), sizes()


@plain
def the_sets_label_beside_a_response():
    return csv(orig_id=C.t, label=C.truth, annotator=C.who, response=C.pet), sizes()


@plain
def a_row_counter_called_id():
    return csv(id=range(len(C)), text=C.says, annotator=C.who, label=C.pet), sizes()


@plain
def numbered_labels_beside_summaries():
    wide = grid(columns="n").add_prefix("label_").reset_index(names="case_id")
    return csv(wide.assign(label_gold=ITEMS.truth, label_maj=ITEMS.truth, count_cat=2)), sizes()


@plain
def raters_with_no_id_column():
    return csv(grid(columns="n").add_prefix("rater")), sizes()


@plain
def raters_with_a_comment_and_a_length():
    wide = grid(FULL, "who", "code").add_prefix("coder_").reset_index(names="item")
    return csv(wide.assign(words=np.arange(TASKS) % 23, remarks="")), sizes(*ALL[:3], "012")


@plain
def scores_and_ids_side_by_side():
    scores, ids = grid(C, "slot", "code"), grid(C, "slot", "who")
    table = scores.add_prefix("Score").join(ids.add_prefix("TurkId"))
    return csv(table.assign(Request=ITEMS.says, Normalized=ITEMS.index / 7)), CODED


@plain
def two_questions_for_each_numbered_rater():
    pets, codes = (grid(FULL, "n", name).add_prefix("rater") for name in ("pet", "code"))
    table = pets.add_suffix("_pet").join(codes[::-1].set_axis(codes.index).add_suffix("_size"))
    return csv(table.reset_index(names="id")), sizes(answers=480, labels=[*PETS, *"012"])


@plain
def parallel_lists_joined_by_commas():
    return document(
        {
            str(rows.t.iloc[0]): {
                "text": rows.says.iloc[0],
                "annotators": ",".join(rows.who),
                "annotations": ",".join(rows.code.astype(str)),
                "soft_label": {"0": 0.5, "1": 0.5},
            }
            for rows in BY_TASK
        }
    ), CODED


@plain
def lists_that_pandas_saved():
    lists = C.groupby("t").agg(list)
    return csv(id=lists.index, label=ITEMS.truth, worker_ids=lists.n, labels=lists.pet), sizes()


@plain
def a_list_of_objects_for_each_post():
    def post(rows):
        given = [{"label": r.pet, "annotator_id": r.n, "target": ["x"]} for r in rows.itertuples()]
        return {"post_id": f"p{rows.t.iloc[0]}", "annotators": given, "tokens": ["a", "b"]}

    return document({f"p{at}": post(rows) for at, rows in enumerate(BY_TASK)}), sizes()


@plain
def an_object_of_lists():
    lists = ({"label": list(rows.code), "annotator_id": list(rows.n)} for rows in BY_TASK)
    return lines({"id": at, "annotators": each} for at, each in enumerate(lists)), CODED


@plain
def an_object_for_the_answer_and_one_for_the_worker():
    return lines(
        {"item": {"id": r.t, "text": r.says}, "meta": {"annotator": r.who}, "out": {"label": r.pet}}
        for r in C.itertuples()
    ), sizes()


@plain
def a_label_by_worker_in_each_record():
    labels = (dict(zip(rows.who, rows.pet, strict=True)) for rows in BY_TASK)
    return lines({"id": at, "votes": each} for at, each in enumerate(labels)), sizes()


@plain
def a_file_for_each_worker_with_unusual_names():
    tables = {
        who: pd.DataFrame({"id": x.t, "text": x.says, "animal": x.pet})
        for who, x in C.groupby("who")
    }
    return {f"{who}.csv": table.to_csv(index=False) for who, table in tables.items()}, sizes()


@plain
def a_file_for_each_worker_of_whom_one_added_a_column():
    tables = {who: pd.DataFrame({"item": x.t, "label": x.pet}) for who, x in C.groupby("who")}
    tables["ann"]["done"] = "yes"
    return {f"{who}.csv": table.to_csv(index=False) for who, table in tables.items()}, sizes()


@unclear
def a_list_of_labels_beside_an_object_and_prose():
    def record(at, rows):
        shown = {"premise": rows.says.iloc[0], "hypothesis": "Well, it is there, or so I think"}
        return {"uid": at, "example": shown, "label_dist": [0.5, 0.5], "old": list(rows.pet)}

    return lines(record(at, rows) for at, rows in enumerate(BY_TASK)), NAMELESS


@unclear
def two_lists_that_are_no_two_workers():
    pets = C.groupby("t").pet.agg(list)
    return lines({"id": t, "expert": x, "turker": x[:2]} for t, x in pets.items()), NAMELESS


@unclear
def numbered_judges_beside_words():
    wide = grid(FULL, "n", "code")
    wide.insert(0, "Human (mean)", wide.mean(axis=1))
    wide.insert(0, "Word 1", [f"word{n % 30}" for n in range(TASKS)])
    return csv(wide), sizes(*ALL[:3], "012")


@plain
def a_form_with_one_title_for_every_question():
    table = grid(FULL).T.set_axis(["Which animal is it?"] * TASKS, axis=1)
    table.insert(0, "I agree to take part", "Yes")
    table.insert(0, "Timestamp", "1/13/2024 10:00:00")
    return csv(table), ALL


@unclear
def labels_with_no_workers():
    return lines(
        {"pairID": at, "gold_label": "cat", "annotator_labels": list(rows.pet), "genre": "x"}
        for at, rows in enumerate(BY_TASK)
    ), NAMELESS


@unclear
def ratings_joined_in_a_cell():
    joined = C.code.astype(str).groupby(C.t).agg(";".join)
    return csv(id=ITEMS.index, text=ITEMS.says, ratings=joined), sizes(*NAMELESS[:3], "012")


@unclear
def a_row_for_each_judgment_by_no_one():
    return csv(image=C.t, label=C.pet), NAMELESS


@unclear
def an_object_for_each_judge_and_an_id_in_two_parts():
    return lines(
        {"id": at // 4, "model_id": f"M{at % 4}", "experts": [{"fit": x} for x in rows.code]}
        for at, rows in enumerate(BY_TASK)
    ), sizes(*NAMELESS[:3], "012")


@unclear
def workers_by_label():
    spread = ({pet: list(rows.who[rows.pet == pet]) for pet in PETS} for rows in BY_TASK)
    return lines({"text_id": at, "distribution": x} for at, x in enumerate(spread)), sizes()


@unclear
def labels_by_worker_and_task():
    return document(
        {who: {f"i{r.t}": r.pet for r in rows.itertuples()} for who, rows in C.groupby("who")}
    ), sizes()


@unclear
def a_list_for_each_worker():
    return document(
        {
            who: [{"item": r.t, "label": r.pet} for r in x.itertuples()]
            for who, x in C.groupby("who")
        }
    ), sizes()


@plain
def records_in_a_section_of_a_document():
    given = [{"image_id": r.t, "worker": r.who, "label": r.pet} for r in C.itertuples()]
    return document({"info": {"year": 2024}, "export": {"version": 1, "votes": given}}), sizes()


@unclear
def records_deep_in_a_document():
    pictures = [
        {"name": f"{at}.png", "votes": [{"by": r.who, "saw": r.pet} for r in rows.itertuples()]}
        for at, rows in enumerate(BY_TASK)
    ]
    return document({"version": 2, "export": {"year": 2024, "pictures": pictures}}), sizes()


@unclear
def a_matrix_with_no_header():
    return {"a.csv": grid(values="code").astype("Int64").to_csv(header=False, index=False)}, CODED


@unclear
def triples_with_no_header():
    table = pd.DataFrame(
        {"w": "A" + C.n.astype(str), "t": "http://x/" + C.t.astype(str), "l": C.pet}
    )
    return {"a.tsv": table.to_csv(header=False, index=False, sep="\t")}, sizes()


@unclear
def names_in_another_language():
    return csv(Bild=C.t, Kodierer=C.who, Tier=C.pet), sizes()


@unclear
def a_star_for_no_answer():
    return csv(grid().fillna("*").reset_index(names="unit")), sizes()


@unclear
def minus_one_for_no_answer():
    return csv(grid(C, "n", "code").fillna(-1).astype(int).add_prefix("annotator_")), CODED


@unclear
def a_majority_under_another_name():
    wide = grid(FULL).reset_index(names="item")
    return csv(wide.assign(outcome=wide[NAMES].mode(axis=1)[0])), ALL


@plain
def a_mean_under_another_name():
    wide = grid(FULL, values="code").reset_index(names="item")
    return csv(wide.assign(human=wide[NAMES].mean(axis=1).round(2))), sizes(*ALL[:3], "012")


@unclear
def a_task_that_counts_rows():
    return csv(task=range(len(C)), text=C.says, worker=C.who, label=C.pet), sizes()


@unclear
def a_trial_number_in_each_workers_own_order():
    order = C.sort_values("noise").groupby("who").cumcount()
    return csv(item=order, image=C.t.astype(str) + ".png", rater=C.who, label=C.pet), sizes()


@unclear
def a_task_in_two_columns():
    return csv(doc_id=C.t // 4, system=C.t % 4, rater=C.who, label=C.pet), sizes()


@unclear
def a_question_under_another_name():
    aspect = np.where(C.t % 2, "near", "far")
    return csv(item=C.t // 2, aspect=aspect, rater=C.who, label=C.pet), sizes(tasks=TASKS // 2)


@unclear
def ids_that_start_again_in_each_part():
    who = C.who + (C.t // 20).astype(str)
    return csv(task=C.t % 20, text=C.says, worker=who, label=C.pet), sizes(workers=12)


@unclear
def files_that_reuse_ids():
    table = pd.DataFrame({"task": C.t % 20, "worker": C.who, "label": C.pet, "text": C.says})
    return {f"{n}.csv": part.to_csv(index=False) for n, part in table.groupby(C.t // 20)}, sizes()


@unclear
def files_in_each_workers_own_order():
    parts = FULL.sort_values("noise").groupby("who")
    tables = {
        who: pd.DataFrame({"id": range(TASKS), "text": x.says, "label": x.pet}) for who, x in parts
    }
    return {f"{who}.csv": table.to_csv(index=False) for who, table in tables.items()}, ALL


@unclear
def files_that_each_call_their_worker_one():
    table = pd.DataFrame({"task": FULL.t, "worker": 1, "label": FULL.pet})
    return {f"{who}.csv": part.to_csv(index=False) for who, part in table.groupby(FULL.who)}, ALL


@unclear
def a_label_its_code_and_a_score():
    given = {
        "chosen": C.pet,
        "chosen_number": C.code,
        "hit": (C.pet == C.truth) * 1,
        "lag": C.noise,
    }
    return csv(annotator_id=C.n, image_filename=C.t, true_category=C.truth, **given), sizes()


@unclear
def a_label_that_belongs_to_the_task():
    return csv(item=C.t, label=C.truth, coder=C.who, seen=C.pet), sizes()


@plain
def an_author_called_user():
    wide = grid(FULL, "n").add_prefix("annotator").reset_index(names="id")
    return csv(wide.assign(user=wide["id"] % 9)), ALL


@unclear
def flags_by_one_annotator():
    flags = {
        f"is_{x}": (grid(FULL)[who] == "cat") * 1 for x, who in zip("abc", NAMES, strict=False)
    }
    table = pd.DataFrame(flags).reset_index(names="id")
    return csv(table), sizes(workers=1, answers=TASKS, labels=flags)


@unclear
def respondents_by_numbered_items():
    table = grid(FULL, values="code").T.set_axis(
        [f"{x}{n}" for x in "ACEN" for n in range(10)], axis=1
    )
    return csv(table.assign(age=range(30, 36))), sizes(*ALL[:3], "012")


@unclear
def classes_that_differ_in_case():
    return csv(task=C.t, worker=C.who, label=np.array(list("aAb"))[C.code]), sizes(labels="aAb")


@unclear
def a_row_for_each_tick():
    ticks = pd.concat([C, C.assign(pet="tame")])
    return csv(task=ticks.t, worker=ticks.who, label=ticks.pet), sizes(labels=[*PETS, "tame"])


def analyze(*arguments):
    return CliRunner().invoke(main, [*arguments, "--dry-run", "--json"], catch_exceptions=False)


def found(run):
    assert run.exit_code == 0, run.output
    job = json.loads(run.stdout)
    labels = {label for question in job["questions"] for label in question["labels"]}
    return job["tasks"], job["workers"], job["answers"], labels


def commands(run):
    return [shlex.split(x)[1:] for x in run.output.splitlines() if x.startswith("crowdtell ")]


@pytest.fixture
def run(save):
    return lambda files: analyze("analyze", *(str(save(x, name)) for name, x in files.items()))


@pytest.mark.parametrize("shape", PLAIN)
def test_a_plain_shape_needs_no_options(shape, run):
    files, expected = PLAIN[shape]()
    assert found(run(files)) == expected


@pytest.mark.parametrize("shape", UNCLEAR)
def test_an_unclear_shape_is_refused_with_commands_of_which_the_first_is_right(shape, run):
    files, expected = UNCLEAR[shape]()
    refused = run(files)
    assert refused.exit_code == 1, refused.output
    readings = [found(analyze(*command)) for command in commands(refused)]
    assert readings[:1] == [expected], refused.output


@pytest.mark.parametrize("votes", [["cat", "dog", "fox"], ["hate_speech", "offensive", "neither"]])
def test_counts_of_votes_get_no_command(votes, run):
    counts = pd.crosstab(C.t, C.code).set_axis(votes, axis=1).reset_index(names="id")
    refused = run(csv(counts.assign(count=EACH, text=ITEMS.says)))
    assert "counts of votes" in refused.output
    assert (refused.exit_code, commands(refused)) == (1, [])
