"""Time every feature through each interface, beside its peers. Takes about 25 minutes.

    python benchmarks/run.py [DATA]

DATA has a folder of answers.csv and truth.csv for each real single-choice set; without it, the
aggregators race on simulated crowds. Run it on a quiet Unix machine that has wrk and Chromium.
"""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    failed = []
    for script in sorted(Path(__file__).parent.glob("speed/[!_]*.py")):
        print(f"\n== {script.stem}", flush=True)
        data = sys.argv[1:] if script.stem == "aggregators" else []
        if subprocess.call([sys.executable, script, *data]):
            failed.append(script.stem)
    if failed:
        sys.exit(f"These did not finish: {', '.join(failed)}")
