"""Games, and the files that hold games and positions."""
