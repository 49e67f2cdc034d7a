"""The engine that lets Trafilatura choose the text, finds that text in the page again, and adds its pictures."""
