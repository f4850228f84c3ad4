"""What the passes may ask about a function. `cache.py` works each answer out once, and forgets it when it is stale."""
