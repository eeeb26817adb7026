"""Positions, pieces, notation and how a game ends."""
