"""The classic methods. Nothing is imported here, so that `methods` loads no library."""
