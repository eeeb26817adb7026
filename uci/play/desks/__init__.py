"""What a person sits at, a game or a drill, whichever front shows it."""
