"""Rankings from pairwise comparisons."""
