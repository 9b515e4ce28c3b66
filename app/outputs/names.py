"""The names of the files in a folder of results."""

REPORT, SUMMARY, WORKBOOK = "report.html", "summary.json", "results.xlsx"
LABELS, WORKERS, MORE_ANSWERS = "labels.csv", "workers.csv", "more_answers.csv"
PROBABILITIES, RANKING, MACHINES = "probabilities.csv", "ranking.csv", "machines.csv"
EXCLUSIONS, AUDIT = "exclusions.csv", "audit.csv"

EDITABLE = (LABELS, WORKERS, MORE_ANSWERS, PROBABILITIES, RANKING, MACHINES, EXCLUSIONS, WORKBOOK)
REPLACED = (REPORT, SUMMARY, *EDITABLE)  # or removed, by every run
