"""Who is left out of a survey, or by the researcher's rules, and why."""

from collections.abc import Iterator

import pandas as pd

from crowdtell.estimators.analysis import Analysis
from crowdtell.estimators.phrases import count

BY_RULE, BY_CHECK = "a stated rule", "failing an attention check"
BY_MODEL = "the pattern of their answers"


def exclusions(result: Analysis) -> pd.DataFrame | None:
    """By excluded worker, the `cause` and the `reason`. None where no data is to be dropped."""
    if not (result.summary["survey"] or result.summary["rules"]):
        return None
    out = result.workers[result.workers["verdict"] == "exclude"]
    cause = pd.Series(BY_RULE if result.summary["rules"] else BY_MODEL, out.index)
    if "failed_checks" in out and not result.summary["rules"]:
        cause = cause.mask(out["failed_checks"] > 0, BY_CHECK)
    return out.assign(cause=cause)[["cause", "reason"]]


def exclusion_sentences(result: Analysis, excluded: pd.DataFrame) -> Iterator[str]:
    """For the methods paragraph."""
    everyone, rules = len(result.workers), result.summary["rules"]
    total = f"{len(excluded):,} of {count(everyone, 'respondent')}"
    if rules:
        met = "; ".join(f"{workers:,} with {rule}" for rule, workers in rules.items())
        yield f"Our stated rules excluded {total} ({met}), which left {everyone - len(excluded):,}."
        return
    causes = " and ".join(
        f"{n:,} for {cause}" for cause, n in excluded["cause"].value_counts().items()
    )
    yield (
        f"We excluded {total} as careless{f', {causes}' if causes else ''}, "
        f"which left {everyone - len(excluded):,}."
    )
