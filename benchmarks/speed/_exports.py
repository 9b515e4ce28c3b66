"""A simulated crowd's single choices, saved as each platform saves them.

Each function writes to a folder of its own. The answers have a `text` for each task.
"""

import json
from pathlib import Path

import pandas as pd


def _times(answers: pd.DataFrame, form: str) -> tuple[pd.Series, pd.Series]:
    end = answers["submitted_at"]
    start = end - pd.to_timedelta(answers["seconds"], "s")
    return start.dt.strftime(form), end.dt.strftime(form)


def _csv(folder: Path, columns: dict, name: str = "export.csv", separator: str = ",") -> None:
    pd.DataFrame(columns).to_csv(folder / name, index=False, sep=separator)


def _json_lines(folder: Path, records: list[dict], name: str = "export.jsonl") -> None:
    (folder / name).write_text("\n".join(map(json.dumps, records)))


def mturk(answers: pd.DataFrame, folder: Path) -> None:
    _, submitted = _times(answers, "%a %b %d %H:%M:%S PST %Y")
    columns = {"HITId": answers.task, "HITTypeId": "T", "WorkerId": answers.worker}
    columns |= {"SubmitTime": submitted, "WorkTimeInSeconds": answers.seconds.round()}
    _csv(folder, columns | {"Input.text": answers.text, "Answer.mood": answers.label})


def toloka(answers: pd.DataFrame, folder: Path) -> None:
    started, submitted = _times(answers, "%Y-%m-%dT%H:%M:%S.%f")
    assignment = {"task_id": answers.task, "assignment_id": answers.index, "status": "APPROVED"}
    assignment |= {"worker_id": answers.worker, "started": started, "submitted": submitted}
    columns = {"INPUT:text": answers.text, "OUTPUT:mood": answers.label}
    columns |= {f"ASSIGNMENT:{name}": cells for name, cells in assignment.items()}
    _csv(folder, columns, "export.tsv", "\t")


def crowdflower(answers: pd.DataFrame, folder: Path) -> None:
    started, submitted = _times(answers, "%m/%d/%Y %H:%M:%S")
    columns = {"_unit_id": answers.task, "_created_at": submitted, "_started_at": started}
    columns |= {"_tainted": "false", "_worker_id": answers.worker}
    _csv(folder, columns | {"mood": answers.label, "text": answers.text})


def label_studio(answers: pd.DataFrame, folder: Path) -> None:
    tasks: dict[str, dict] = {}
    for row in answers.itertuples():
        task = {"id": len(tasks), "data": {"text": row.text}, "annotations": []}
        result = {"from_name": "mood", "type": "choices", "value": {"choices": [row.label]}}
        annotation = {"completed_by": row.worker, "lead_time": row.seconds, "result": [result]}
        tasks.setdefault(row.task, task)["annotations"].append(annotation)
    (folder / "export.json").write_text(json.dumps(list(tasks.values())))


def label_studio_csv(answers: pd.DataFrame, folder: Path) -> None:
    columns = {"annotation_id": answers.index, "annotator": answers.worker, "id": answers.task}
    columns |= {"lead_time": answers.seconds, "mood": answers.label, "text": answers.text}
    _csv(folder, columns)


def zooniverse(answers: pd.DataFrame, folder: Path) -> None:
    started, submitted = _times(answers, "%Y-%m-%dT%H:%M:%S.%fZ")
    columns = {
        "classification_id": answers.index,
        "user_name": answers.worker,
        "created_at": _times(answers, "%Y-%m-%d %H:%M:%S UTC")[1],
        "metadata": '{"started_at":"' + started + '","finished_at":"' + submitted + '"}',
        "annotations": '[{"task":"T0","task_label":"Mood?","value":"' + answers.label + '"}]',
        "subject_data": '{"' + answers.task + '":{"retired":null,"text":"' + answers.text + '"}}',
        "subject_ids": answers.task,
    }
    _csv(folder, columns)


def jspsych(answers: pd.DataFrame, folder: Path) -> None:
    answers = answers.sort_values("worker", kind="stable")
    turn = answers.groupby("worker").cumcount()
    columns = {"trial_type": "html-keyboard-response", "trial_index": turn, "time_elapsed": turn}
    columns |= {"subject": answers.worker, "item": answers.task, "stimulus": answers.text}
    _csv(folder, columns | {"response": answers.label, "rt": answers.seconds * 1000})


def qualtrics(answers: pd.DataFrame, folder: Path) -> None:
    """Everyone answers the same fifty passes of a loop."""
    loops = [f"{number}_Q1" for number in range(1, 51)]
    labels = answers.sort_values("task")["label"].to_numpy()
    table = pd.DataFrame(labels.reshape(len(loops), -1).T, columns=loops)
    table.insert(0, "ResponseId", [f"R_{row}" for row in table.index])
    ids = ["_recordId", *(f"{number}_QID1" for number in range(1, 51))]
    wording = ["Response ID", *["Which mood?"] * len(loops)]
    headers = pd.DataFrame([wording, [json.dumps({"ImportId": each}) for each in ids]])
    _csv(folder, dict(pd.concat([headers.set_axis(table.columns, axis=1), table]).items()))


def gorilla(answers: pd.DataFrame, folder: Path) -> None:
    columns = {"Participant Private ID": answers.worker, "Zone Type": "response_button_text"}
    columns |= {"Trial Number": answers.index, "Reaction Time": answers.seconds * 1000}
    _csv(folder, columns | {"Response": answers.label, "display": "trial", "item": answers.task})


def prodigy(answers: pd.DataFrame, folder: Path) -> None:
    options = [{"id": label} for label in answers.label.unique()]
    shared = {"options": options, "answer": "accept"}
    records = [
        {"text": x.text, "_input_hash": x.task, "_annotator_id": x.worker, "accept": [x.label]}
        for x in answers.itertuples()
    ]
    _json_lines(folder, [record | shared for record in records])


def argilla(answers: pd.DataFrame, folder: Path) -> None:
    records: dict[str, dict] = {}
    for row in answers.itertuples():
        record = {"id": row.task, "fields": {"text": row.text}, "responses": {"mood": []}}
        response = {"value": row.label, "user_id": row.worker}
        records.setdefault(row.task, record)["responses"]["mood"].append(response)
    _json_lines(folder, list(records.values()))


def potato(answers: pd.DataFrame, folder: Path) -> None:
    records = [
        {"instance_id": x.task, "user_id": x.worker, "labels": {"mood": {x.label: "true"}}}
        for x in answers.itertuples()
    ]
    _json_lines(folder, records)


def doccano(answers: pd.DataFrame, folder: Path) -> None:
    """A file for each of five members."""
    for member, own in answers.groupby(answers.groupby("task").cumcount()):
        records = [
            {"id": x.task, "text": x.text, "label": [x.label], "Comments": []}
            for x in own.itertuples()
        ]
        _json_lines(folder, records, f"member{member}.jsonl")


EXPORTS = [
    *(mturk, toloka, crowdflower, label_studio, label_studio_csv, zooniverse, jspsych),
    *(qualtrics, gorilla, prodigy, argilla, potato, doccano),
]
