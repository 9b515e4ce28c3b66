"""One plain sentence for each verdict, from the worker's own answers."""

import numpy as np

from ..evidence.habits import describe_habit
from ..evidence.record import Beta
from ..phrases import count
from .decide import FEWEST, ONE_LABEL
from .evidence import Evidence


def explain(evidence: Evidence, verdicts: np.ndarray, past: Beta) -> list[str]:
    habits = evidence.habits.drop_duplicates("worker").set_index("worker").to_dict("index")
    one_label = evidence.sameness >= ONE_LABEL
    reasons = []
    for worker, verdict in enumerate(verdicts):
        by_habit = verdict == "retrain" or (verdict == "exclude" and one_label[worker])
        if by_habit and worker in habits:
            reason = describe_habit(habits[worker], evidence.labellings)
            reason += ", giving the same answer nearly every time" * bool(one_label[worker])
        else:
            reason = _agreement(evidence, worker, verdict, one_label[worker])
        if past.weight[worker] >= FEWEST:
            reason += f"; was about {past.mean[worker]:.0%} right in earlier work"
        reasons.append(reason + ".")
    return reasons


def _agreement(evidence: Evidence, worker: int, verdict: str, one_label: bool) -> str:
    agreed, checked = evidence.agreed[worker], evidence.checked[worker]
    if not checked:
        return "Gave no answer that could be checked against gold or another worker's"
    record = f"Matched the final label on {agreed:,} of {count(checked, 'checked answer')}"
    if verdict == "keep":
        return record
    if verdict == "unsure" and checked < 2 * FEWEST:
        return f"{record}, which is too few to judge"
    if one_label:
        return f"{record}, but by giving the same answer nearly every time"
    if not evidence.informative:
        return f"{record}, but this crowd agrees no more than guessers would"
    usual = f"{record}, where a typical worker matches {evidence.usual_agreement:.0%}"
    return usual if verdict == "exclude" else f"{usual}, which leaves room for doubt either way"
