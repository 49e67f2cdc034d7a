"""Japanese text: words, sentences, masking and edits."""
