"""Taking pages and pictures out of a finished release, which needs no run folder."""
