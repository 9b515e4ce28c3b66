"""Tell a job that pairs up a list of items which pairs are worth most."""

from crowdtell.collector import Store
from crowdtell.collector.hosted.pool import Pool
from crowdtell.collector.hosted.pool.pairing import listed_numbers, suggest
from crowdtell.collector.oversight.claim import Claim
from crowdtell.estimators import next_pairs
from crowdtell.estimators.analysis import Analysis

FEWEST, MOST = 50, 1000  # pairs, to last until the next fit


def suggest_pairs(store: Store, claim: Claim, result: Analysis) -> None:
    """By the first question that compares. Pairs stay random until each item is in about two."""
    with store.read() as connection:
        pool = Pool.of(connection, claim.project_id)
        if not pool or pool.received < pool.job.listed or pool.complete:
            return
        numbers = listed_numbers(pool)
    question = next(question.name for question in pool.job.questions if question.compares)
    best = next_pairs(result, numbers, min(max(len(numbers), FEWEST), MOST), question)
    pairs = list(zip(best["left"].map(numbers), best["right"].map(numbers), strict=True))
    with claim.writing(store) as connection:
        live = Pool.of(connection, claim.project_id)
        assert live
        suggest(live, pairs)
