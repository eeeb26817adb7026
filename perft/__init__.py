"""Proves a move generator: divide, suites, and the hunt for a differing count."""
