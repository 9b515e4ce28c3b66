"""Write a release's fixtures: `python tests/collector/formats/build.py 0.2.0`.

Run it for a release that changes the events or the tables. Never rebuild a released version's.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from crowdtell.collector import Store, create_app
from crowdtell.collector.oversight.claim import Claim
from crowdtell.dashboard import add_dashboard
from crowdtell.jobs.refit.fitter import Fitter
from crowdtell.jobs.refit.scheduler import Scheduler
from crowdtell.simulator import simulate

FILES = {
    "job.toml": """
        title = "Reviews"
        consent = "May we record how you work?"
        items = "items.csv"
        practice = "practice.csv"
        gold_every = 3
        budget = 60
        exclude = "manual"
        [[questions]]
        name = "mood"
        prompt = "Is the writer pleased?"
        labels = ["yes", "no"]
        [[questions]]
        name = "topics"
        kind = "multi"
        labels = ["food", "price", "café"]
    """,
    "items.csv": "task,text,image,gold_mood,gold_topics\nt1,Review 1,dot.svg,,\n"
    + "".join(f"t{n},Review {n},,,\n" for n in range(2, 13))
    + "g1,Cheap and good,,yes,food|price\ng2,Never again,,no,[]\n",
    "practice.csv": "text,gold_mood,gold_topics,explanation\nTasty,yes,food,It is about taste.\n",
    "dot.svg": '<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>',
}


def crowdtell(*words):
    return subprocess.check_output([sys.executable, "-m", "crowdtell", *map(str, words)])


def work(client, project, worker, tasks, **form):
    """Consent, practice and so many tasks. The next one is left open."""
    link = f"/work/{project.key}?worker={worker}"
    for step in (0, 1):
        client.post(link, data={"ct_step": step, "mood": "yes"})
    for number in range(tasks + 1):
        task = re.search('name="ct_task" value="(.*?)"', client.get(link).text)[1]
        if number < tasks:
            topics = ["food", "price", "café"][: int(task[1:]) % 4]
            answer = {"mood": "yes" if int(task[1:]) % 2 else "no", "topics": topics}
            client.post(link, data={"ct_task": task} | answer | form)


def fill(store):
    crowd = simulate("demo", tasks=8, workers=4, answers_per_task=3)
    own = store.projects.create("own-page", origins=["https://example.org"], variants=["hold"])
    store.add(own, crowd.batches(own.key))

    hosted = store.projects.named("hosted")
    app = create_app(store)
    add_dashboard(app, Scheduler(store))
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {store.credentials.first_secret()}"
    for worker, tasks in (("w1", 6), ("w2", 6), ("w3", 5), ("erased", 2)):
        work(client, hosted, worker, tasks)
    work(client, hosted, "w4", 1, ct_action="report")
    crowdtell("erase", "--worker", "erased")
    home = f"/admin/{hosted.key}"
    client.post(f"{home}/worker?worker=w3", data={"verdict": "exclude"})
    client.get(f"/work/{hosted.key}?worker=w3")
    client.post(f"{home}/audit?task=t1&question=mood", data={"label": "no"})
    client.post(f"{home}/audit?task=t2&question=topics", data={"kind": "multi", "label": "café"})
    client.post(f"{home}/settings", data={"budget": "80"})
    assert Fitter(store).attempt(Claim.take(store, hosted.id)) is None


folder = Path(__file__).absolute().parent / sys.argv[1]
folder.mkdir()
with TemporaryDirectory() as scratch:
    os.chdir(scratch)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    crowdtell("project", "create", "hosted", "--config", "job.toml", "--opinion", "mood")
    with Store("crowdtell.db") as store:
        fill(store)
    crowdtell("backup", "--out", folder / "store.sqlite")
    for name in ("own-page", "hosted"):
        for suffix in ("csv", "jsonl"):
            crowdtell("export", "--project", name, "--out", folder / f"{name}.{suffix}")
    (folder / "payments.csv").write_bytes(crowdtell("project", "payments", "hosted"))
    os.chdir(folder)
