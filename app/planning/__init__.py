"""What accuracy a job can expect for its cost."""
