"""Which submit stands: a task's last before the worker moves on to a new task.

A submit that a later one replaces is marked, and the replay then skips it, so that the
attempt goes on. Of the submits that are left, a task's first is the answer and the rest repeats.
"""

from collections import defaultdict
from math import inf
from operator import attrgetter, itemgetter

from msgspec import Struct

from .events import Choose, Done, Label, Show, Submit
from .loads import Load
from .ordering import in_order

TOGETHER = 250  # milliseconds between the submits of tasks that one press sends
RELEVANT_EVENTS = {Submit, Choose, Show, Done}


class Sent(Struct, gc=False):
    """A submit, and the page load that it is of."""

    load: Load
    submit: Submit
    keys: set[tuple[str, str]]  # the task, with each question that it answers

    @property
    def received(self) -> float:
        """A submit that the collector wrote itself is timed by the collector's clock."""
        return self.load.received.get(self.submit.seq, self.load.start + self.submit.t)

    @property
    def labels(self) -> dict[str, Label]:
        return {answer.question: answer.label for answer in self.submit.answers}

    def mark_replaced(self) -> None:
        self.load.replaced.add(self.submit.seq)


class Shown(Struct, gc=False):
    """A show, and its load's tasks where the snippet could not say what it replaces."""

    show: Show
    tasks_of_load: set[str] | None


Step = list[Sent] | Shown | Done  # a list holds the submits that were sent together


def mark_replaced(loads: list[Load]) -> None:
    """Fill in `replaced` for all of one worker's page loads."""
    steps = sorted((step for load in loads for step in _steps(load)), key=itemgetter(0))
    if any(load.page.hosted for load in loads):
        _keep_first_received([sent for _, step in steps if type(step) is list for sent in step])
        return
    progress = Progress()
    for _, step in steps:
        if isinstance(step, list):
            progress.submit(step)
        elif isinstance(step, Shown):
            progress.show(step)
        else:
            progress.move_on()


class Progress:
    """A worker's way through their tasks."""

    def __init__(self) -> None:
        self._open: dict[tuple[str, str], Sent] = {}  # the answers that can still be replaced
        self._answered: set[tuple[str, str]] = set()
        self._answered_tasks: set[str] = set()
        self._shown_since_submit: set[str] = set()

    def move_on(self) -> None:
        self._open.clear()

    def show(self, shown: Shown) -> None:
        task, replaces = shown.show.task, shown.show.replaces
        self._shown_since_submit.add(task)
        if shown.tasks_of_load is not None:
            replaces = not any(answered in shown.tasks_of_load for answered, _ in self._open)
        if replaces and task not in self._answered_tasks:
            self.move_on()

    def submit(self, together: list[Sent]) -> None:
        keys = {key for sent in together for key in sent.keys}
        if self._open.keys().isdisjoint(keys) and not keys <= self._answered:
            self.move_on()
        for sent in together:
            self._take(sent)
            self._answered |= sent.keys
            self._answered_tasks.add(sent.submit.task)
            self._shown_since_submit.discard(sent.submit.task)

    def _take(self, sent: Sent) -> None:
        if self._answered.isdisjoint(sent.keys):
            self._open |= dict.fromkeys(sent.keys, sent)
            return
        found = [self._open[key] for key in sent.keys if key in self._open]
        earlier = {id(old): old for old in found}.values()  # one submit may have several keys
        if not earlier:
            return  # a repeat
        untouched = sent.submit.task not in self._shown_since_submit
        if untouched and [old.labels for old in earlier] == [sent.labels]:
            sent.mark_replaced()  # the earlier one is as good, and its time is that of the work
            return
        for old in earlier:
            old.mark_replaced()
            for key in old.keys:
                self._open.pop(key, None)
        self._open |= dict.fromkeys(sent.keys, sent)


def _steps(load: Load) -> list[tuple[float, Step]]:
    events = [event for event in in_order(load.events)[0] if type(event) in RELEVANT_EVENTS]
    told = any(isinstance(event, Show) and event.replaces is not None for event in events)
    tasks = None if told else {event.task for event in events if isinstance(event, Show | Submit)}
    steps: list[tuple[float, Step]] = []
    together: list[Sent] = []
    sent_tasks: set[str] = set()
    latest = -inf
    for event in events:
        at = load.start + event.t
        if isinstance(event, Submit) and event.answers:
            if at - latest > TOGETHER or event.task in sent_tasks:
                together, sent_tasks = [], set()
                steps.append((at, together))
            keys = {(event.task, answer.question) for answer in event.answers}
            together.append(Sent(load, event, keys))
            sent_tasks.add(event.task)
            latest = at
        elif isinstance(event, Choose):
            latest = -inf
        elif isinstance(event, Show):
            steps.append((at, Shown(event, tasks)))
        elif isinstance(event, Done):
            steps.append((at, event))
    return steps


def _keep_first_received(submits: list[Sent]) -> None:
    """A hosted job accepts the first answer that reaches it, from the snippet or in the form."""
    by_task = defaultdict(list)
    for sent in submits:
        by_task[sent.submit.task].append(sent)
    for own in by_task.values():
        accepted = min(own, key=attrgetter("received"))
        same = [sent for sent in own if sent.labels == accepted.labels]
        # The snippet's copy has the behavior, and the collector's own has none.
        kept = next((sent for sent in same if sent.load.page.hosted), accepted)
        earlier = True
        for sent in own:
            if sent is kept:
                earlier = False
            elif earlier or sent.labels == kept.labels:
                sent.mark_replaced()
