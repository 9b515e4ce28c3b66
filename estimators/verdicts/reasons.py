"""One plain sentence for each verdict and flag, from the worker's own answers."""

import numpy as np

from ..constants import COPY_AGREEMENT, MARGIN, PRIOR_ANSWERS
from ..encoding import split_by
from ..evidence.checks import Checks
from ..evidence.typical_mistakes import describe_mistake
from ..fit import Fit
from ..job import Job
from ..kinds import Labelling
from ..kinds.fitting import CAREFUL, CARELESS, MISTAKEN
from ..phrases import count, quote, some
from .evidence import Evidence


def explain(evidence: Evidence, verdicts: np.ndarray) -> list[str]:
    reasons = _main_reasons(evidence, verdicts)
    looks, past, checks = evidence.looks, evidence.past, evidence.fit.attention.checks

    def unseen(worker: int) -> str:
        answers = count(int(looks.of[worker]), "answer")
        return f"{looks.times[worker]:,.0f} of {answers} without revealing the content"

    for worker in np.flatnonzero(checks.failed).tolist():
        rest = reasons[worker] if checks.careless[worker] < 0.5 else ""
        reasons[worker] = _after_checks(checks, worker, rest)
    for worker in set().union(*evidence.fit.camps):
        reasons[worker] += "; reads some tasks as a camp of careful workers does"
    for worker in np.flatnonzero((looks.times > 0) & (verdicts != "keep")).tolist():
        reasons[worker] += f"; gave {unseen(worker)}"
    for worker in np.flatnonzero(past.weight >= PRIOR_ANSWERS).tolist():
        reasons[worker] += f"; was about {past.mean[worker]:.0%} right in earlier work"
    for worker in np.flatnonzero(evidence.blind).tolist():
        reasons[worker] = f"Gave {unseen(worker)}"
    return [f"{reason}." for reason in reasons]


def _main_reasons(evidence: Evidence, verdicts: np.ndarray) -> list[str]:
    """In the kind's own words, or else from a typical mistake, or else from the whole record."""
    one_label = evidence.sameness >= COPY_AGREEMENT
    # With a record like the others', only a mistake can be what counted against them.
    patterned = _patterned(evidence) | _is_near_others(evidence)
    by_mistake = one_label & np.isin(verdicts, ["exclude", "retrain"])
    by_mistake |= patterned & (verdicts == "retrain")
    mistakes = evidence.typical_mistakes.drop_duplicates("worker")
    reasons = {}
    for mistake in mistakes[by_mistake[mistakes["worker"]]].to_dict("records"):
        worker = mistake["worker"]
        reasons[worker] = describe_mistake(mistake, evidence.labellings)
        if one_label[worker]:
            reasons[worker] += ", giving the same answer nearly every time"
    reasons |= _by_their_kind(evidence.fit, verdicts)
    return [
        reasons.get(worker) or _agreement(evidence, worker, verdict, one_label[worker])
        for worker, verdict in enumerate(verdicts.tolist())
    ]


def _is_near_others(evidence: Evidence) -> np.ndarray:
    return evidence.agreed > (evidence.others_agreement - MARGIN) * evidence.checked


def _by_their_kind(fit: Fit, verdicts: np.ndarray) -> dict[int, str]:
    """By worker, where the question that says most for their verdict words its own reasons."""
    estimates = fit.estimates + fit.attention.estimates
    if not any(estimate.describe for estimate in estimates):
        return {}
    strongest, source = np.full(len(verdicts), -np.inf), np.full(len(verdicts), -1)
    for position, estimate in enumerate(estimates):
        workers, evidence = estimate.labelling.question.workers, estimate.log_likelihood
        against = evidence[:, [MISTAKEN, CARELESS]].max(axis=1) - evidence[:, CAREFUL]
        support = np.where(verdicts[workers] == "keep", -against, against)
        stronger = support > strongest[workers]
        strongest[workers[stronger]], source[workers[stronger]] = support[stronger], position
    return {
        worker: estimate.describe(own, verdicts[worker])
        for position, estimate in enumerate(estimates)
        if estimate.describe
        for own, worker in enumerate(estimate.labelling.question.workers.tolist())
        if source[worker] == position
    }


def collusion(job: Job, fit: Fit) -> list[str]:
    flags = [""] * len(job.workers)
    questions = [each.labelling.question for each in fit.estimates + fit.attention.estimates]
    for question, copies in zip(questions, fit.copies + fit.attention.copies, strict=True):
        for members in split_by(copies.group + 1)[1:]:
            for member in members:
                mates = job.workers[question.workers[members[members != member]]]
                flags[question.workers[member]] = (
                    f"Gave the same answer as {some(mates)} in {copies.same[member]:,.0f} of "
                    f"{copies.pairs[member]:,.0f} cases, where other workers agree in "
                    f"{copies.usual[member]:.0%}. Together they count as one worker."
                )
    return flags


def describe_camp(job: Job, labelling: Labelling, camp: np.ndarray) -> str:
    """With the tasks that divide the two sides most clearly."""
    question = labelling.question
    in_camp = np.isin(question.workers, camp)[question.worker]
    ours, theirs = (
        np.bincount(question.task, side * (2 * labelling.matches - 1))
        for side in (in_camp, ~in_camp)
    )
    dividing = np.argsort(ours * theirs * (question.gold < 0), kind="stable")[:PRIOR_ANSWERS]
    tasks = job.items[question.items[dividing]].get_level_values("task")
    where = "" if question.name is None else f" of question {quote(question.name)}"
    return (
        f"{count(len(camp), 'worker')} read some tasks{where} differently from the rest, and "
        f"alike: {some(job.workers[camp])}. The answers cannot show who is right, so this counts "
        f"against no one. Gold for tasks that divide them would settle it: {some(tasks)}."
    )


def _after_checks(checks: Checks, worker: int, reason: str) -> str:
    given = count(int(checks.given[worker]), "attention check")
    failed = f"Failed {checks.failed[worker]:.0f} of {given}"
    return f"{failed}; {reason[0].lower()}{reason[1:]}" if reason else failed


def _patterned(evidence: Evidence) -> np.ndarray:
    """Whether a worker's most typical mistake explains a good part of their extra errors."""
    mistakes, workers = evidence.typical_mistakes.drop_duplicates("worker"), len(evidence.checked)
    more_often_than_not = 2 * mistakes["times"] > mistakes["of"]
    extra = (mistakes["times"] - mistakes["of"] * mistakes["usual"]) * more_often_than_not
    explained = np.bincount(mistakes["worker"], extra, workers)
    shortfall = evidence.checked * evidence.others_agreement - evidence.agreed
    return explained > shortfall.clip(0) * 0.4


def _agreement(evidence: Evidence, worker: int, verdict: str, one_label: bool) -> str:
    agreed, checked = int(evidence.agreed[worker]), int(evidence.checked[worker])
    if not checked:
        return "Gave no answer that could be checked against gold or another worker's"
    record = f"Matched the final label on {agreed:,} of {count(checked, 'checked answer')}"
    if verdict == "keep":
        return record
    if verdict == "unsure" and checked < 2 * PRIOR_ANSWERS:
        return f"{record}, which is too few to judge"
    if one_label:
        return f"{record}, but by giving the same answer nearly every time"
    if not evidence.informative:
        return f"{record}, but this crowd agrees no more than guessers would"
    others = evidence.others_agreement[worker]
    chance, rate = evidence.fit.chance_agreement[worker], agreed / checked
    if verdict != "unsure" and others - MARGIN < rate < chance + 2 * MARGIN:
        return f"{record}, but the same answers in any order would match about {chance:.0%}"
    usual = f"{record}, where careful workers match {others:.0%}"
    if evidence.shares_tasks[worker]:
        usual += " on the same tasks"
    return f"{usual}, which leaves room for doubt either way" if verdict == "unsure" else usual
