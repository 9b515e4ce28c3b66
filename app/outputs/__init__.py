"""The files that crowdtell writes. Nothing is imported here, so `atomic` loads no library."""
