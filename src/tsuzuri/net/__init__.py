"""HTTP: clients, robots.txt, pacing and downloads."""
