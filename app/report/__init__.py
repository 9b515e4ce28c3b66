"""The report: `view` turns an analysis into plain data, and `pages` turns that into HTML."""
