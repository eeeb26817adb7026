"""The engine: what happens once a search, or once a depth."""
