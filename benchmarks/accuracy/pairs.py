"""In simulation: how often a ranking's intervals cover, and what choosing the pairs saves.

python benchmarks/accuracy/pairs.py
"""

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import kendalltau

from crowdtell.estimators import analyze, next_pairs
from crowdtell.simulator import simulate

SEEDS = 40
DESIGNS = {
    "30 items": {"items": 30, "prompts": 0, "taste": 0},
    "30 items, 6 workers with tastes": {"items": 30, "prompts": 0, "taste": 0.5, "workers": 6},
    "12 systems on 15 prompts": {"prompts": 15},
    "12 systems on 300 prompts": {"prompts": 300},
    "12 systems, a third spammers": {"mix": {"careful": 2, "spammer": 1}},
    "600 items": {"items": 600, "prompts": 0, "tasks": 9000, "answers_per_task": 1},
}
# Workers whose slope is 1, so that the scores of many such workers on many prompts are known.
ALIKE = {"careful": {"variety": 0}, "spammer": {"reads": {"skips": 1}, "variety": 0}}


def population_scores(scores: pd.Series, spread: float) -> pd.Series:
    """Those that endless answers would give, where differences have normal noise of this spread."""
    nodes, shares = np.polynomial.hermite_e.hermegauss(15)
    gaps, found = np.subtract.outer(*[scores.to_numpy()] * 2), np.zeros(len(scores))
    wins = expit(gaps[..., None] + spread * nodes) @ (shares / shares.sum())
    for _ in range(50):
        chance = expit(np.subtract.outer(found, found))
        found += 0.7 * (wins - chance).sum(axis=1) / (chance * (1 - chance)).sum(axis=1)
    return pd.Series(found - found.mean(), scores.index)


def coverage(design: dict, seed: int) -> list[float]:
    settings = {"mix": ["careful"], "personas": ALIKE, "ties": 0, "answers_per_task": 3} | design
    crowd = simulate("pairs", seed, **settings)
    job = crowd.scenario
    assert crowd.scores is not None
    spread = np.sqrt(2 * (job.taste**2 + job.prompt_spread**2 * bool(job.prompts)))
    truth = population_scores(crowd.scores, spread)
    answers = crowd.answers.filter(["task", "worker", "left", "right", "label", "prompt"])
    found = analyze(answers).ranking.reindex(truth.index)
    return [
        truth.between(found["score_low"], found["score_high"]).mean(),
        truth.rank(ascending=False).between(found["rank_low"], found["rank_high"]).mean(),
    ]


def tau(items: int, spread: float, answers_an_item: int, chosen: bool, seed: int) -> float:
    """Chosen pairs come in rounds of one for each item, with an analysis after each."""
    rng = np.random.default_rng(seed)
    scores, parts, result = rng.normal(0, spread, items), [], None
    for turn in range(answers_an_item):
        if chosen:
            left, right = next_pairs(result, range(items))[["left", "right"]].to_numpy().T
        else:
            left = rng.integers(items, size=items)
            right = (left + rng.integers(1, items, size=items)) % items
        label = np.where(rng.random(items) < expit(scores[left] - scores[right]), left, right)
        columns = {"worker": rng.integers(20, size=items), "left": left, "right": right}
        parts.append(pd.DataFrame(columns | {"label": label}))
        if chosen or turn == answers_an_item - 1:
            result = analyze(pd.concat(parts))
    assert result
    return kendalltau(scores, result.ranking["score"].reindex(range(items), fill_value=0))[0]


if __name__ == "__main__":
    for name, design in DESIGNS.items():
        seeds = range(SEEDS if design.get("items", 0) < 100 else 3)
        score, rank = np.mean([coverage(design, seed) for seed in seeds], axis=0)
        print(f"{name:34} scores covered {score:.1%}  ranks {rank:.1%}", flush=True)
    for spread in (1, 2, 3, 4):
        budgets = ((20, False), (10, False), (10, True), (15, True))
        taus = [np.mean([tau(100, spread, *each, seed) for seed in range(8)]) for each in budgets]
        print(
            "spread {}: tau of 2,000 random pairs {:.3f}, 1,000 random {:.3f}, "
            "1,000 chosen {:.3f}, 1,500 chosen {:.3f}".format(spread, *taus),
            flush=True,
        )
