"""From an extracted text to the author's words."""
