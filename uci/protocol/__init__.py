"""A UCI session: the engine's end of the protocol."""
