"""A million simulated ratings beside a million choices, in CPU seconds.

python benchmarks/speed/ratings.py
"""

from functools import partial

from _timing import CORE, timed
from threadpoolctl import threadpool_limits

from crowdtell.estimators import analyze
from crowdtell.simulator import simulate

SIZES = {"tasks": 200_000, "workers": 10_000, "answers_per_task": 5}

if __name__ == "__main__":
    with threadpool_limits(1):
        choices = simulate("demo", labels=list("abcde"), **SIZES).answers[CORE]
        usual, _ = timed(partial(analyze, choices))
        print(f"five classes    {usual:5.1f} s")
        for name, changes in (("from 1 to 5", {}), ("from 0 to 100", {"bounds": [0, 100]})):
            took, _ = timed(partial(analyze, simulate("ratings", **SIZES, **changes).answers[CORE]))
            print(f"{name:15} {took:5.1f} s  ratio {usual / took:4.1f}  target 1")
