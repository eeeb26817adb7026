"""The errors of bad chess input. They are named as in python-chess, and all are ValueErrors."""


class InvalidFenError(ValueError):
    """A FEN cannot be read, or its position cannot be played."""


class InvalidMoveError(ValueError):
    """A move's text cannot be read."""


class IllegalMoveError(ValueError):
    """A move is against the rules in its position."""


class AmbiguousMoveError(ValueError):
    """A move's text fits more than one legal move."""
