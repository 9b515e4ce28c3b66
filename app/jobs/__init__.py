"""Running a job: its definition, its payments, and the model that follows it."""
