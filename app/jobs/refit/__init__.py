"""Keep a running job's model up to date, in a process of its own.

`scheduler` runs in the collector and loads no model. It decides when, and `fitter` does the work.
"""
