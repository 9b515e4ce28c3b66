"""Simulated transcripts beside crowd-kit's ROVER, in CPU seconds.

python benchmarks/speed/text.py
"""

import re
from functools import partial

from _timing import CORE, timed
from crowdkit.aggregation import ROVER as PeerROVER
from threadpoolctl import threadpool_limits

from crowdtell.estimators import ROVER, analyze
from crowdtell.simulator import simulate

JOBS = ((1000, 7, 24), (10_000, 3, 12), (100, 5, 200))  # tasks, answers per task, most words


def words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower())


if __name__ == "__main__":
    with threadpool_limits(1):
        for tasks, each, most in JOBS:
            crowd = simulate("transcripts", tasks=tasks, answers_per_task=each, words=most)
            answers = crowd.answers[[*CORE, "kind"]]
            texts = answers.rename(columns={"label": "text"})
            peer, _ = timed(partial(PeerROVER(words, " ".join).fit, texts))
            print(f"{tasks:,} tasks, {each} answers of up to {most} words: crowd-kit {peer:.1f} s")
            for name, work, target in (
                ("analyze", partial(analyze, answers), 5),
                ("ROVER", partial(ROVER(words).fit, texts), 2),
            ):
                took, _ = timed(work)
                print(f"  {name:8} {took:5.2f} s  ratio {peer / took:5.1f}  target {target}")
