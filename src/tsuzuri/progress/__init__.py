"""How far a run is: shown while it works, and asked for from elsewhere."""
