"""The closed program: all that is reachable, without type parameters. `nodes.py` and `layouts.py` define it."""
