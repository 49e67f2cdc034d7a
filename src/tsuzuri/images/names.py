"""Going away: use `tsuzuri.signals.pictures`."""

from tsuzuri.signals import pictures

HEADER, PIXELS, BY_CLASSIFIER = pictures.HEADER.signals, pictures.PIXELS.signals, pictures.BY_CLASSIFIER
