import msgspec
import pandas as pd
import pytest

from crowdtell.schema import Batch, answers_table, reduce_events
from crowdtell.simulator import simulate
from crowdtell.simulator.loading import PERSONAS


@pytest.mark.parametrize("variant", ["hold", "none"])
@pytest.mark.parametrize("preset", ["demo", "emotions", "ratings", "pairs", "transcripts"])
def test_reducing_the_events_gives_the_plan_back(preset, variant):
    crowd = simulate(preset, tasks=60, variant=variant, mix=list(PERSONAS), chars=600)
    sent = [msgspec.json.encode(batch) for batch in crowd.batches("key")]
    reduced = answers_table(reduce_events(msgspec.json.decode(body, type=Batch) for body in sent))

    plan = crowd.answers.drop(columns="prompt", errors="ignore")  # events have no prompts
    plan = plan.set_index(["worker", "task"]).sort_index()
    reduced = reduced.set_index(["worker", "task"]).sort_index()[plan.columns]
    reduced = reduced.astype(plan.dtypes)
    pd.testing.assert_frame_equal(reduced, plan, check_index_type=False, rtol=0, atol=1e-9)
