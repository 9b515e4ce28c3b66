"""Jobs that the collector hosts: their items, who gets which, and what each worker is owed."""
