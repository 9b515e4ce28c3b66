"""A hosted job in a few lines, for the terminal and the dashboard."""

from urllib.parse import urlsplit

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.pages import workers_link
from crowdtell.collector.hosted.pool import Pool
from crowdtell.estimators.phrases import count


def describe_job(store: Store, project: Project) -> str | None:
    """None if the project hosts no job."""
    with store.read() as connection:
        pool = Pool.of(connection, project.id)
    if not pool:
        return None
    local = urlsplit(project.url).hostname in ("127.0.0.1", "localhost", "::1")
    lines = [
        f"Give workers this link:\n\n  {workers_link(project)}\n",
        "Add ?worker=ID for each, or let Prolific or Connect add theirs; ?ct_preview only looks.",
        describe_spending(pool),
        f"Run `crowdtell serve`, and watch the job at {project.url}/admin/",
    ]
    if local:
        lines.append("This link works only on this machine. For others, set a public --url.")
    return "\n".join(lines)


def describe_spending(pool: Pool) -> str:
    job, rules = pool.job, []
    if job.target_confidence:
        rules.append(f"until its label is {job.target_confidence:.0%} certain")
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
    return f"{tasks}. Each gets {answers}."
