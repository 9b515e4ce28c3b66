"""How sets of workers differ: camps found in the answers, and the user's own groups.

All of this describes a finished analysis, and changes no label or verdict.
"""
