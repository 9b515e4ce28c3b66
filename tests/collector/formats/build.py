"""Write the fixtures of today's formats: `python tests/collector/formats/build.py v2`.

Run it for a release that changes the events or the tables. Never rebuild a released version's.
"""

import shutil
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from crowdtell.collector import Store
from crowdtell.collector.export import write_answers, write_events
from crowdtell.collector.hosted.job import Job, Question
from crowdtell.collector.hosted.setup import Item, host
from crowdtell.collector.store.backup import backup
from crowdtell.collector.store.erase import erase
from crowdtell.simulator import simulate

folder = Path(__file__).parent / sys.argv[1]
shutil.rmtree(folder, ignore_errors=True)
with TemporaryDirectory() as scratch, Store(Path(scratch, "live.db")) as store:
    crowd = simulate("demo", tasks=8, workers=4, answers_per_task=3)
    job = Job(questions=[Question(labels=list(crowd.scenario.labels))])
    items = [Item(task, text) for task, text in crowd.tasks["text"].items()]
    fill = partial(host, job=job, given=items)
    project = store.projects.create("sample", fill, origins=["https://example.org"])
    store.add(project, crowd.batches(project.key))
    erase(store, crowd.workers.index[0], [project])
    backup(store, folder / "store.sqlite")
    with (folder / "events.jsonl").open("wb") as file:
        write_events(store.events(project), file)
    with (folder / "answers.csv").open("wb") as file:
        write_answers(store.answers(project), file)
