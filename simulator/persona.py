"""A kind of worker: how they read, decide and act.

Each number is the persona's median. Every worker draws their own value around it, so that
personas overlap as real people do. The defaults describe a careful worker.
"""

from typing import Annotated

from msgspec import Meta, Struct

Share = Annotated[float, Meta(ge=0, le=1)]
Amount = Annotated[float, Meta(ge=0, le=1000)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Refuses unknown keys, so that a typing mistake is never silently ignored."""


class Reading(Settings, frozen=True):
    """How a persona reads a task. A `Share` is from 0 to 1.

    reading_seconds: for 100 characters.
    skips: tasks answered without reading.
    tires: further tasks skipped, once the worker is tired.
    pretends: skipped tasks on which the button is held all the same.
    from_page: tasks read from the page's source, with no press of the button.
    rereads: further looks at a task.

    >>> from crowdtell.simulator import Persona, Reading
    >>> Persona(reads=Reading(skips=0.5)).reads.skips
    0.5
    """

    reading_seconds: Amount = 4.5
    skips: Share = 0.0004
    tires: Share = 0
    pretends: Share = 0.3
    from_page: Share = 0
    rereads: Amount = 0.15


class Deciding(Settings, frozen=True):
    """How a persona chooses an answer. A `Share` is from 0 to 1.

    accuracy: on a task of difficulty 0, when it was read.
    confuses: how often one label is taken for another, always the same pair.
    habit: guesses that go to a favorite label.
    patterns: in a survey, inattentive respondents who answer in a pattern.
    commonest: in a survey, inattentive respondents who give each item's commonest answer.
    copies: answers taken from guesses that all who copy share.
    asks: tasks passed to a chatbot, which is as accurate as such a worker.
    changes: changes of mind for each task.
    bias: added to ratings, as a share of the range.
    spread: how widely a rating scale is used.

    >>> from crowdtell.simulator import Deciding, Persona
    >>> Persona(decides=Deciding(accuracy=0.6)).decides.accuracy
    0.6
    """

    accuracy: Share = 0.95
    confuses: Share = 0
    habit: Share = 0.5
    patterns: Share = 0
    commonest: Share = 0
    copies: Share = 0
    asks: Share = 0
    changes: Amount = 0.03
    bias: Annotated[float, Meta(ge=-1, le=1)] = 0
    spread: Amount = 1


class Acting(Settings, frozen=True):
    """How a persona handles the page. A `Share` is from 0 to 1.

    handling_seconds: to choose and submit.
    jitter: spread of log times from task to task.
    pauses: tasks interrupted by something else.
    stamina: above 1, tends to be among those who do the most tasks.
    automated: workers whose browser says that a script drives it.

    >>> from crowdtell.simulator import Acting, Persona
    >>> Persona(acts=Acting(pauses=0.1)).acts.pauses
    0.1
    """

    handling_seconds: Amount = 2.2
    jitter: Annotated[float, Meta(ge=0, le=3)] = 0.4
    pauses: Share = 0.015
    stamina: Amount = 1
    automated: Share = 0


class Persona(Settings, frozen=True):
    """A kind of worker, for a scenario's `personas` and `mix`.

    reads, decides, acts: a `Reading`, a `Deciding` and an `Acting`.
    variety: how far its workers differ from each other; 0 makes them all alike.

    >>> from crowdtell.simulator import Persona, Reading, simulate
    >>> hasty = Persona(reads=Reading(skips=0.5))
    >>> crowd = simulate(tasks=10, workers=5, personas={"hasty": hasty}, mix={"hasty": 1})
    >>> set(crowd.workers["persona"])
    {'hasty'}
    """

    reads: Reading = Reading()
    decides: Deciding = Deciding()
    acts: Acting = Acting()
    variety: Annotated[float, Meta(ge=0, le=3)] = 1
