"""Attention checks: items with one or several right answers, whatever else is opinion."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from crowdtell.schema import InputError

from ..constants import FEW, STATE_SHARES
from ..job import Job
from ..kinds.fitting import CARELESS
from ..phrases import count, some
from ..preparation import Prepared
from ..preparation.gold import SEVERAL
from ..preparation.spelling import fold
from ..sets import SETS, distinct_labels

SLIP, INATTENTIVE_FAILS = 0.005, 0.6  # how often a check is failed, by the careful and the careless
USUAL_FAILS = 0.2  # where more workers than this fail one, the rest of them are careful
MOST_FAILS = 0.4  # past which a survey's gold is no check


class Checks(NamedTuple):
    """By worker. `careless` is the chance of that which their failures alone give."""

    given: np.ndarray
    failed: np.ndarray
    careless: np.ndarray


def read_checks(job: Job, prepared: Prepared, named: Mapping[str, Any]) -> Checks:
    """Those `named` by task or question, and any gold on an opinion. Notes go to `prepared`."""
    stated = {item: right for name, right in named.items() for item in _items(job, name, right)}
    implied = _gold_on_opinions(job, prepared)
    accepted = {item: _as_texts(right) for item, right in (implied | stated).items()}
    if not accepted:
        return Checks(*np.zeros((3, len(job.workers))))

    rows = np.flatnonzero(np.isin(job.item, list(accepted)))
    item, worker = job.item[rows], job.worker[rows]
    code, labels = distinct_labels(job.answers["label"].iloc[rows])
    texts = [_text(label) for label in labels]
    failed = np.array([texts[c] not in accepted[i] for i, c in zip(item, code, strict=True)])
    rate = np.bincount(item, failed)[item] / np.bincount(item)[item]
    # Gold on an opinion may be only someone's view, unless it is in a survey.
    surveyed = [question.items for question in job.questions if question.screens]
    meant = np.isin(item, np.concatenate([list(stated), *surveyed]))
    agreed = (rate <= USUAL_FAILS) & (np.bincount(item)[item] >= FEW)
    counted = np.isin(item, list(stated)) | (meant & (rate <= MOST_FAILS)) | agreed
    if used := np.unique(item[counted]).tolist():
        prepared.notes.append(
            f"Used {count(len(used), 'attention check')}: {some(job.items[used])}."
        )
    if views := np.unique(item[~counted]).tolist():
        prepared.notes.append(
            f"Did not use the gold for {some(job.items[views])}: an opinion has no right answer. "
            "Name an attention check under [checks] in --rules."
        )

    slip = SLIP + (rate - np.where(meant, USUAL_FAILS, USUAL_FAILS / 2)).clip(0)
    fails = np.maximum(INATTENTIVE_FAILS, slip)
    ratios = np.log(
        np.where(failed, fails, 1 - fails + 1e-9) / np.where(failed, slip, 1 - slip + 1e-9)
    )
    given, failures, evidence = (
        np.bincount(worker, x * counted, len(job.workers)) for x in (1, failed, ratios)
    )
    return Checks(given, failures, expit(evidence + logit(STATE_SHARES[CARELESS])) * (failures > 0))


def _gold_on_opinions(job: Job, prepared: Prepared) -> dict[int, Any]:
    """By position among the job's items."""
    known = {item: [label] for item, label in prepared.gold.items()} | prepared.alternatives
    opinions = [question.items for question in job.questions if question.opinion]
    if not (known and opinions):
        return {}
    positions = job.items.get_indexer(pd.Index(list(known)))
    is_opinion = np.isin(positions, np.concatenate(opinions))
    if is_opinion[len(known) - len(prepared.alternatives) :].all():
        prepared.notes[:] = [note for note in prepared.notes if SEVERAL not in note]
    rights = zip(positions.tolist(), known.values(), is_opinion, strict=True)
    return {position: right for position, right, wanted in rights if wanted}


def _items(job: Job, name: str, right: Any) -> list[int]:
    found = np.zeros(len(job.items), bool)
    for level in range(job.items.nlevels):
        found |= job.items.get_level_values(level).map(fold) == fold(name)
    if not found.any():
        tasks = job.items.get_level_values(0).unique()
        raise InputError(f"no task or question is named {name!r}; the tasks are {some(tasks)}")
    given = distinct_labels(job.answers["label"][found[job.item]])[1]
    if _as_texts(right).isdisjoint(map(_text, given)):
        raise InputError(
            f"no one gave the right answer to the check {name!r}; they gave {some(given, 12)}"
        )
    return np.flatnonzero(found).tolist()


def _as_texts(right: Any) -> set[str]:
    return set(map(_text, right if isinstance(right, SETS) else [right]))


def _text(label: Any) -> str:
    return "|".join(sorted(map(fold, label))) if isinstance(label, SETS) else fold(label)
