"""The workers table."""

import numpy as np
import pandas as pd

from crowdtell.schema.events import ANONYMOUS
from crowdtell.schema.strings import STR

from ..evidence.automation import automation
from ..evidence.looks import Looks
from ..evidence.record import Beta
from ..fit import Fit
from ..job import Job
from ..kinds import Labelling
from ..kinds.fitting import CARELESS
from ..phrases import count, some
from .decide import decide, settled
from .evidence import Evidence
from .reasons import collusion, describe_camp, explain


def describe_workers(
    job: Job, fit: Fit, labellings: list[Labelling], looks: Looks, past: Beta
) -> pd.DataFrame:
    evidence = Evidence(job, fit, labellings, looks, past)
    verdicts = decide(evidence)
    workers = pd.DataFrame(
        {
            "answers": np.bincount(job.worker),
            "checked": evidence.checked,
            "accuracy": fit.accuracy.mean,
            "accuracy_low": np.minimum(fit.accuracy.quantile(0.05), fit.accuracy.mean),
            "accuracy_high": _upper_bound(evidence),
            "skill": np.where(evidence.checked > 0, evidence.skill.clip(-1, 1), np.nan),
            "careless": fit.states[:, CARELESS],
            "verdict": verdicts,
            "settled": settled(evidence),
            "reason": explain(evidence, verdicts),
            "collusion": collusion(job, fit),
            "automation": automation(job, looks),
        },
        job.workers,
    )
    only_opinions = np.ones(len(workers), bool)
    for question in job.factual:
        only_opinions[question.workers] = False
    workers.loc[only_opinions, ["accuracy", "accuracy_low", "accuracy_high"]] = np.nan
    if fit.attention.checks.given.any():
        workers["failed_checks"] = fit.attention.checks.failed.astype(int)
    if "browsers" in job.answers:
        browsers = pd.to_numeric(job.answers["browsers"], errors="coerce").groupby(job.worker).max()
        workers["browsers"] = browsers.to_numpy()
        _doubt_shared_ids(workers)
    workers["settled"] &= workers["verdict"].isin(["exclude", "retrain"])
    return workers


def worker_notes(job: Job, workers: pd.DataFrame, fit: Fit, past: Beta | None) -> list[str]:
    notes = [
        describe_camp(job, estimate.labelling, camp)
        for estimate, camp in zip(fit.estimates, fit.camps, strict=True)
        if len(camp)
    ]
    if past is not None:
        notes.append(f"Used the history of {count(int((past.weight > 0).sum()), 'worker')}.")
    if unnamed := int(workers.index.astype(STR).str.startswith(ANONYMOUS).sum()):
        notes.append(
            f"{count(unnamed, 'worker')} came with no id, and may include your own trials. Put the "
            "script on every page from the first, or pass ?worker= on to the task page."
        )
    if "browsers" in workers and len(shared := workers.index[workers["browsers"] > 1]):
        notes.append(
            "Some ids were active in several browsers at once, so their answers may not be one "
            f"person's: {some(shared)}."
        )
    return notes


def _upper_bound(evidence: Evidence) -> np.ndarray:
    """Raised toward plain agreement, as the final labels may be surer than the model says."""
    accuracy, checked = evidence.fit.accuracy, evidence.checked
    gap = (evidence.agreed - accuracy.mean * checked) / (checked + evidence.fit.record.pooling)
    high = np.maximum(accuracy.quantile(0.95), accuracy.mean) + gap.clip(0) / 3
    faultless = (evidence.agreed == checked) & (accuracy.mean > 0.7)
    return np.where(faultless, 1, high.clip(max=1))


def _doubt_shared_ids(workers: pd.DataFrame) -> None:
    """Anyone can claim an id, so its owner may be the victim."""
    shared = workers["browsers"] > 1
    workers.loc[shared & (workers["verdict"] == "exclude"), "verdict"] = "unsure"
    workers.loc[shared, "reason"] = [
        f"{reason[:-1]}; this id was active in {browsers:.0f} browsers at once, so the answers "
        "may not be one person's."
        for reason, browsers in workers.loc[shared, ["reason", "browsers"]].to_numpy()
    ]
