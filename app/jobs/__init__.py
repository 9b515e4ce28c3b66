"""Running a job: its definition, the model that follows it, and planning its cost."""
