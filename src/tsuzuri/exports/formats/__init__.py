"""One module for each format, which declares all that is known about it as `EXPORT`."""
