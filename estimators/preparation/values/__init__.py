"""From the text in cells to labels, numbers and moments."""
