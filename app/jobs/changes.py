"""Hosting a job, and giving it more items."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from crowdtell.collector import Project, Store
from crowdtell.collector.hosted.job import Job
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.setup import Item, add_items, host
from crowdtell.collector.oversight.log import log
from crowdtell.collector.store import Connection
from crowdtell.estimators.phrases import count
from crowdtell.schema import InputError

from .items import Layout, read_items, require_distinct
from .settings import check_job, check_opinions


def create_job(
    store: Store, name: str, job: Job, items: list[Item], replace: bool, **settings: Any
) -> Project:
    """With `replace`, a project of this name that has no answers keeps its link."""
    check_opinions(job, settings.get("opinions"))
    if not (replace and name in [project.name for project in store.projects.all()]):
        return store.projects.create(name, partial(host, job=job, given=items), **settings)
    project = store.projects.named(name)
    if any(store.answers(project)):
        raise InputError(f"{name!r} has answers, so it cannot be replaced. Choose another name.")
    with store.write() as connection:
        host(connection, project, job, items)
    return store.projects.update(project, **settings)


def extend_job(
    store: Store, project: Project, path: Path, layout: Layout, tell: Callable[[str], object]
) -> None:
    with store.read() as connection:
        job = _pool(connection, project).job
    items, _ = read_items(path, job, layout, tell)
    require_distinct(items)
    with store.write() as connection:
        pool = _pool(connection, project)
        added = count(add_items(pool, project, items), "new item")
        check_job(pool.job, pool.tasks, pool.practices)
        log(connection, project.id, f"You added {added}.")
    tell(f"Added {added}.")


def _pool(connection: Connection, project: Project) -> Pool:
    if not (pool := Pool.of(connection, project.id)):
        raise InputError(f"{project.name!r} hosts no tasks.")
    return pool
