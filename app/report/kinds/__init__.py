"""Each kind's part of the report. A kind's own section is `templates/kinds/KIND.html`."""

from crowdtell.estimators.kinds import Labelling

from .base import KindReport
from .multi import MultiReport
from .pair import PairReport
from .rating import RatingReport
from .single import SingleReport
from .survey import SurveyReport
from .text import TextReport

REPORTS: dict[str, type[KindReport]] = {
    "single": SingleReport,
    "multi": MultiReport,
    "rating": RatingReport,
    "survey": SurveyReport,
    "pair": PairReport,
    "text": TextReport,
}


def report_on(labelling: Labelling) -> KindReport:
    return REPORTS[labelling.question.kind](labelling)
