"""Tries on any engine what the UCI specification and real GUIs require."""
