"""Moves and results that are looked up: books and tablebases."""
