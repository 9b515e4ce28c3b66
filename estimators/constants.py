"""The constants of the default model and its verdicts, each with its origin.

"Fitted" ones were chosen on the public crowds of docs/results.md.
"""

# Weak priors, by convention. They matter only in small jobs.
UNCHECKED = 0.75  # accuracy until answers can be compared: for two labels, halfway from guessing
PRIOR_ANSWERS = 5  # what a prior on one worker is worth, and the fewest answers for a verdict
FEW = 20  # what a prior on the crowd is worth, in answers, tasks or workers
STATE_SHARES = (0.8, 0.1, 0.1)  # of careful, mistaken and careless workers

# Single choice, fitted.
CLASS_EFFECT = 0.5  # the power with which a class's difficulty for the crowd holds for a worker
SHARED_ERROR = 0.045  # the rate of shared errors where the job shows no sign of them
PATTERN_EFFECT = 3.0  # what each nat of pattern in an error adds to that
LEAST_CORRELATION = 0.05  # of errors on one task, in real crowds. With less, a pattern counts less
VOTE_POWER = 0.6  # on an ambiguous task, the weight of the shares of its answers
EVIDENCE_POWER = 0.1  # and that of the confusion matrices

# Multi-select, fitted.
TICK_CORRELATION = 0.02  # between two workers' errors, until the job shows its own
OVERLOOKED = 1.5  # log-odds in favor of a ticked label, for each unit of that correlation

# Definitions of what counts against a worker.
MARGIN = 0.1  # of accuracy: "below the others" is this much, and "far below" twice as much
TASK_SPREAD = 0.02  # how much harder one worker's tasks usually are than another's
MISTAKE_RATE = 0.75  # how often someone who misunderstands a class gives the wrong label for it
COPY_AGREEMENT = 0.95  # how often copies of one answer sheet agree
FAIR_SHARE = 0.2  # of workers: a view that so many hold is a camp's

# How much proof is asked for, by choice.
SURE = 0.9  # posterior probability, to exclude
SURE_TO_ACT = 0.98  # the same, to act while a job runs: by Ville's inequality, under 1 % wrongly
SIGNIFICANT = 2.5  # standard errors, for any agreement in a crowd; twice that for a group
