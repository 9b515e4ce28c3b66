"""A project in a few lines, for the terminal and the dashboard."""

from dataclasses import replace
from ipaddress import ip_address
from math import ceil, comb
from urllib.parse import urlsplit

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.pool.pool import sample_size
from crowdtell.collector.hosted.pool.seats import count_seats
from crowdtell.collector.pages import workers_link
from crowdtell.collector.store.projects import DEFAULT_URL
from crowdtell.estimators.phrases import count, some
from crowdtell.sdk_js import embed_markup

MOST_PROJECTS = 10
OWN_PAGE = """\
1. Paste this into the <head> of every page that workers see, from the first to the last:

{markup}

2. Give each task's form data-ct-task="ID", and the content to conceal data-ct-reveal.
3. Give workers the page's address with ?worker=ID, or let Prolific or Connect add theirs.
   While you try it yourself, add ct_preview to the query, to stay out of the answers.
   To check the markup, load crowdtell-debug.js in place of crowdtell.js."""
LOCAL_SCRIPT = """\
Current Chrome does not let a public page, such as a Qualtrics survey, load the script from a
loopback or private address like this one. Even to try such a page, set a public HTTPS --url."""


def describe_project(store: Store, project: Project) -> str:
    with store.read() as connection:
        pool = Pool.of(connection, project.id)
    markup = embed_markup(project.url, project.key, project.variants)
    lines = _hosted(pool, project) if pool else [OWN_PAGE.format(markup=markup)]
    lines.append(f"\nRun `crowdtell serve` on {store.name}, and watch at {project.url}/admin/")
    host = urlsplit(project.url).hostname or ""
    if host in ("127.0.0.1", "localhost", "::1"):
        lines.append("That address works only on this machine. For another, or a port, set --url.")
    if not pool and _is_local(host):
        lines.append(LOCAL_SCRIPT)
    if project.origins:
        lines.append(f"Events are taken only from: {', '.join(project.origins)}")
    if project.signed:
        lines.append("Events are taken only under signed ids: see `crowdtell project sign --help`.")
    if project.opinions:
        lines.append(f"These questions have no wrong answer: {some(project.opinions, 20)}")
    return "\n".join(lines)


def describe_served(store: Store, url: str) -> str:
    """The latest projects, which shows at once if the database is not the one that was meant."""
    projects = store.projects.all()[-MOST_PROJECTS:]
    if not projects:
        return "This database has no project. Create one, or name another database with --db."
    lines = []
    with store.read() as connection:
        for project in projects:
            if Pool.of(connection, project.id):
                lines.append(f"Project {project.name}: {workers_link(served_at(project, url))}")
            else:
                lines.append(f"Project {project.name}")
    return "\n".join(lines)


def served_at(project: Project, url: str) -> Project:
    """Where the project's address was never set, the one in use is the better guess."""
    return replace(project, url=url) if project.url == DEFAULT_URL else project


def _is_local(host: str) -> bool:
    try:
        return not ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))


def _hosted(pool: Pool, project: Project) -> list[str]:
    link = workers_link(project)
    return [
        f"\nGive workers this link:\n\n  {link}\n",
        "Add ?worker=ID for each, or let Prolific or Connect add theirs.",
        *([] if project.signed else [f"To look, with nothing counted: {link}?ct_preview"]),
        describe_spending(pool),
        *(
            f"{q.prompt or 'Labels:'} {q.describe() or some(q.options, 20)}"
            for q in pool.job.questions
        ),
    ]


def buys_again(job: Job) -> bool:
    """Whether an answer given without a look adds one to a task's fixed number."""
    return not job.adaptive and job.max_answers > job.answers_per_task


def describe_spending(pool: Pool) -> str:
    job, rules = pool.job, []
    if job.target_confidence:
        rules.append(f"until its label is {job.target_confidence:.0%} certain")
    if job.target_width:
        rules.append(f"until its score's 90% interval is at most {job.target_width:g} wide")
    if job.min_priority:
        rules.append(f"while its priority is above {job.min_priority:g}")
    if job.budget:
        rules.append(f"where they help most, within a budget of {job.budget:,}")
    answers = count(job.answers_per_task, "answer")
    if rules:
        answers = f"up to {count(job.max_answers, 'answer')}, {', and '.join(rules)}"
    extras = [(pool.golds, "gold"), (pool.practices, "practice")]
    besides = " and ".join(count(number, f"{name} item") for number, name in extras if number)
    tasks = count(pool.tasks, "task") + (f", besides {besides}" if besides else "")
    sentences = [_pairing(pool) if job.listed else f"{tasks}. Each gets {answers}."]
    if buys_again(job):
        sentences.append("An answer given without a look is bought again.")
    if job.leaves_to_machines:
        sentences.append(
            f"People get a random {count(sample_size(pool.tasks), 'task')} first, and then only "
            "those on which the machines leave doubt."
        )
    if job.cap:
        sentences.append(f"The job stops at {count(job.cap, 'answer')}.")
    if seats := count_seats(pool):
        sentences.append(
            f"Buy {count(seats, 'place')}, at {job.tasks_per_worker:,} tasks per worker."
        )
    elif job.tasks_per_worker:
        most = job.limit or pool.tasks * job.max_answers
        seats = ceil(most / min(job.tasks_per_worker, pool.tasks))
        sentences.append(f"It may need up to {count(seats, 'place')}: buy them a few at a time.")
    return " ".join(sentences)


def _pairing(pool: Pool) -> str:
    distinct = comb(pool.job.listed, 2)
    text = (
        f"{count(pool.job.listed, 'item')} to rank, in {count(pool.tasks, 'pair')} with one answer "
        "each: at random to begin with, and then where they help most."
    )
    if pool.tasks > distinct:
        workers = count(ceil(pool.tasks / distinct), "worker")
        text += f" No one gets the same two items twice, so it needs at least {workers}."
    return text
