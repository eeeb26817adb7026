"""The terminal game. It holds no rules: those are in `Game`, and the players are those of a match.

A desk (`desks/`) is what a person sits at: a game or a drill, with its commands. A front shows it to them:
the drawn `screen/`, or `plain.py` line by line.
"""
