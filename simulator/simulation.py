"""A simulated job: its crowd, its truth, and the answers that the crowd gives."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from crowdtell.schema import Batch, InputError

from .crowd.acting import draw_behavior
from .crowd.assignment import assign, draw_workloads
from .crowd.chatbot import asking_a_chatbot
from .crowd.deciding import decide
from .crowd.tasks import draw_tasks
from .crowd.trait import Trait
from .crowd.workers import draw_workers, ids
from .events import render_events
from .kinds import kind_of
from .scenario import Scenario

START = pd.Timestamp("2025-01-06 09:00", tz="UTC")
ARRIVAL_MILLISECONDS = 6 * 3600 * 1000
LOADING_MILLISECONDS = 400
FILLER = "This text stands in for the content of a simulated task. "


class Simulation:
    """A simulated job, as `simulate` returns it: `answers`, `truth`, `tasks` and `workers`.

    scenario: the job's settings.
    seed: the same seed gives the same crowd.

    Tables are made on first use, each from its own random stream, so order does not matter.

    >>> from crowdtell.simulator import simulate
    >>> crowd = simulate(tasks=10, workers=5, answers_per_task=3)
    >>> len(crowd.answers), len(crowd.truth), len(crowd.workers)
    (30, 10, 5)
    """

    def __init__(self, scenario: Scenario, seed: int) -> None:
        if seed < 0:
            raise InputError("the seed cannot be negative")
        self.scenario, self.seed = scenario, seed
        self._kind = kind = kind_of(scenario)
        self.options = kind.options
        # Variants share their tasks, unless they are separate runs with only regulars in common.
        run = "" if scenario.regulars is None else f"-{scenario.variant}-"
        self._tasks = draw_tasks(kind, np.random.default_rng([seed, *f"tasks{run}".encode()]))
        self.scores = kind.scores
        self.task_ids = ids(f"t{run}", scenario.tasks).rename("task")
        self._people = draw_workers(kind, seed)
        self.worker_ids = self._people.index
        self._traits = {name: self._people[name].to_numpy() for name in self._people} | {
            f"uses_{mode}": (self._people["input_mode"] == mode).to_numpy()
            for mode in ("mouse", "keyboard")
        }
        self._loads = draw_workloads(scenario, self._traits["stamina"], self._rng("workloads"))
        self._asking = self._rng("ask")
        self._asked = np.zeros(scenario.workers, dtype=int)

    @cached_property
    def answers(self) -> pd.DataFrame:
        """The plan: an answers table, in the order of submission."""
        rng = self._rng("answers")
        slots = assign(self._loads, self.scenario.tasks, rng).ravel()
        order = rng.permutation(len(slots))
        order = order[slots[order].argsort(kind="stable")]
        worker, task = slots[order], order // self.scenario.answers_per_task
        first = (self._loads.cumsum() - self._loads)[worker]
        table = self._respond(worker, task, np.arange(len(worker)) - first, rng)

        spans = np.rint(table["seconds"].to_numpy() * 1000).astype(int) + LOADING_MILLISECONDS
        arrival = rng.integers(ARRIVAL_MILLISECONDS, size=len(self._loads))[worker]
        ends = spans.cumsum()
        clock = arrival + ends - (ends - spans)[first]
        table.insert(4, "submitted_at", START + pd.to_timedelta(clock, unit="ms"))
        return table.take(clock.argsort(kind="stable")).reset_index(drop=True)

    @cached_property
    def truth(self) -> pd.Series:
        """The true label of each task, or for a rating its score."""
        return pd.Series(self._kind.true_labels(self._tasks.truth), self.task_ids, name="label")

    @cached_property
    def tasks(self) -> pd.DataFrame:
        """Each task's difficulty, and a text of its length to show on a page."""
        chars = self._tasks.chars
        filler = FILLER * (1 + chars.max() // len(FILLER))
        text = [filler[: length - 1] + "." for length in chars]
        columns = {"text": text, "chars": chars, "difficulty": self._tasks.difficulty}
        return pd.DataFrame(columns, self.task_ids)

    @cached_property
    def workers(self) -> pd.DataFrame:
        """Each worker's persona, number of answers, and true accuracy.

        `accuracy` is the chance of a wholly right answer to a random task of this job. It is
        measured on many further tasks, so it does not depend on chance in a worker's few answers.
        """
        rng, count = self._rng("accuracy"), self.scenario.workers
        cost = count * self._tasks.truth.shape[1] ** 2  # of one more task for every worker
        trials = int(np.clip(4_000_000 // cost, 200, 4000))
        accuracy = []
        for group in np.array_split(np.arange(count), 1 + count * trials // 100_000):
            worker = group.repeat(trials)
            task = rng.integers(self.scenario.tasks, size=len(worker))
            done = rng.random(len(worker)) * self._loads[worker]
            codes, *_ = self._decide(worker, task, done, rng)
            right = self._kind.is_right(codes, self._tasks.truth[task])
            accuracy.append(right.reshape(-1, trials).mean(1))
        workers = self._people.assign(accuracy=np.concatenate(accuracy), answers=self._loads)
        return workers[["persona", "accuracy", "answers", *self._kind.SHOWN_TRAITS]]

    @cached_property
    def chatbot(self) -> pd.DataFrame:
        """Its answer to every task, as a machine's rows of an answers table."""
        labels = self._kind.labels(self._chatbot_codes)
        columns = {"task": self.task_ids, "worker": "chatbot", "label": labels}
        return pd.DataFrame(columns | {"kind": self.scenario.kind, "machine": True})

    def ask(self, workers: Collection[str], tasks: Collection[str]) -> pd.DataFrame:
        """Fresh answers outside the plan, one for each worker and the task beside it."""
        worker, task = _positions(self.worker_ids, workers), _positions(self.task_ids, tasks)
        if len(worker) != len(task):
            raise InputError(f"{len(worker)} workers cannot be paired with {len(task)} tasks")
        done = self._asked[worker] + pd.Series(worker).groupby(worker).cumcount().to_numpy()
        np.add.at(self._asked, worker, 1)
        return self._respond(worker, task, done, self._asking)

    def batches(self, project: str = "simulated") -> Iterator[Batch]:
        """The plan as a page would send it. Reducing these gives `answers` back."""
        return render_events(self.answers, self.options, project)

    def _rng(self, purpose: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, *f"{purpose} {self.scenario.variant}".encode()])

    def _trait(self, worker: np.ndarray) -> Trait:
        return lambda name: self._traits[name][worker]

    @cached_property
    def _chatbot_codes(self) -> np.ndarray:
        task = np.arange(self.scenario.tasks)
        trait = self._trait(np.full(len(task), self._traits["asks"].argmax()))
        read = np.ones(len(task), bool)
        return self._kind.answer(self._tasks, task, trait, read, ~read, self._rng("chatbot"))

    def _decide(
        self, worker: np.ndarray, task: np.ndarray, done: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each answer's codes, whether its task was read on screen, and if the chatbot gave it."""
        trait = self._trait(worker)
        codes, read = decide(self._kind, self._tasks, task, trait, done, rng)
        asked = self._happens("asks", worker, rng)
        if asked.any():
            codes[asked] = self._chatbot_codes[task[asked]]
        return codes, (read | asked) & ~self._happens("from_page", worker, rng), asked

    def _happens(self, name: str, worker: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A crowd without this trait draws nothing, so its answers do not depend on it."""
        if not self._traits[name].any():
            return np.zeros(len(worker), bool)
        return rng.random(len(worker)) < self._traits[name][worker]

    def _respond(
        self, worker: np.ndarray, task: np.ndarray, done: np.ndarray, rng: np.random.Generator
    ) -> pd.DataFrame:
        scenario, tasks, trait = self.scenario, self._tasks, self._trait(worker)
        codes, read, asked = self._decide(worker, task, done, rng)
        columns = {
            "task": self.task_ids.take(task),
            "worker": self.worker_ids.take(worker),
            "label": self._kind.labels(codes),
            "kind": scenario.kind,
            "variant": scenario.variant,
            "input_mode": self._people["input_mode"].array.take(worker),
        }
        behavior = draw_behavior(
            scenario, trait, read, tasks.chars[task], tasks.difficulty[task], rng
        )
        if self._traits["asks"].any():
            behavior |= asking_a_chatbot(behavior, asked, scenario.pace, rng)
        return pd.DataFrame(columns | behavior | self._kind.columns(codes, behavior))


def _positions(known: pd.Index, wanted: Collection[str]) -> np.ndarray:
    positions = known.get_indexer(pd.Index(wanted))
    if (positions < 0).any():
        unknown = list(wanted)[positions.argmin()]
        raise InputError(f"the simulation has no {known.name} {unknown!r}")
    return positions
