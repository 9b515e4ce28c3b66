import numpy as np
import pandas as pd
import pytest


def _choices(tasks=60, workers=12, classes=3, each=5, seed=0):
    """Workers from near chance to near perfect, and the truth."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(classes, size=tasks)
    task = np.repeat(np.arange(tasks), each)
    worker = (rng.integers(workers, size=(tasks, 1)) + rng.permutation(workers)[:each]) % workers
    worker = worker.ravel()
    knows = rng.random(len(task)) < rng.permutation(np.linspace(0.1, 0.95, workers))[worker]
    label = np.where(knows, truth[task], rng.integers(classes, size=len(task)))
    return pd.DataFrame({"task": task, "worker": worker, "label": label}), pd.Series(truth)


def _sets(labels="abcd", **sizes):
    """Each class of a single choice stands for the labels of its binary digits."""
    answers, truth = _choices(classes=2 ** len(labels), **sizes)

    def as_set(number):
        return [label for bit, label in enumerate(labels) if number >> bit & 1]

    return answers.assign(label=answers["label"].map(as_set)), truth.map(as_set)


@pytest.fixture
def choices():
    return _choices


@pytest.fixture
def sets():
    return _sets
