"""Finding what should not be published, a module for each kind. `text.masking` puts them together."""
