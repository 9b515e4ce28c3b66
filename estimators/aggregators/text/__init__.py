"""One text from several."""
