"""The terminal game. It holds no rules: those are in `Game`, and the players are those of a match."""
