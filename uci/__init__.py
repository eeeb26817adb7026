"""Everything that talks: the UCI session, the commands, matches and the terminal game."""
