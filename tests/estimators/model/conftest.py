import numpy as np
import pandas as pd
import pytest


def make_crowd(accuracies, tasks=300, per_task=3, labels="abc", shares=None, seed=0):
    """Workers w0, w1, ... who are right as often as given, and otherwise err at random."""
    rng, labels = np.random.default_rng(seed), np.array(list(labels))
    truth = rng.choice(len(labels), tasks, p=shares)
    worker = rng.random((tasks, len(accuracies))).argsort(axis=1)[:, :per_task].ravel()
    task = np.arange(tasks).repeat(per_task)
    wrong = rng.random(len(task)) > np.array(accuracies)[worker]
    given = (truth[task] + wrong * rng.integers(1, len(labels), len(task))) % len(labels)
    answers = {"task": task, "worker": [f"w{n}" for n in worker], "label": labels[given]}
    return pd.DataFrame(answers), pd.Series(labels[truth]).rename_axis("task")


@pytest.fixture
def crowd():
    return make_crowd


@pytest.fixture
def table():
    return lambda rows: pd.DataFrame(rows, columns=["task", "worker", "label"])
