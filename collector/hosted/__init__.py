"""Jobs that the collector hosts: their items, who gets which, and the workers' pages."""
