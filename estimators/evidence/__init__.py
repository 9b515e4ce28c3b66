"""What holds for any kind of question: behavior, records, history, and dependence."""
