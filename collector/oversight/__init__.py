"""What the model and the requester make of a project's answers, hosted here or not."""
