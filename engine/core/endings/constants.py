"""The numbers of the endings."""

# core: declarations

# In the evaluation's units. Both are above what the network gives, so that a sure win is worth a trade,
# and the last enemy man worth taking.
SMALL_WIN_BASE = 4100
HUNT_BASE = 5000

# Mating a bare king.
HUNT_EDGE_STEP = 60
HUNT_KING_STEP = 50
HUNT_KNIGHT_STEP = 10
HUNT_CORNER_STEP = 220

# The built-in tables, whose format is in small.py.
SMALL_MEN = 4
SMALL_SLOTS = 144  # a piece code other than a king's is below 12
DIGIT_BITS = 12
SYMBOLS = 1 << DIGIT_BITS
PLAIN_SYMBOLS = 128  # these stand for themselves, and the others for pairs
SPAN_BITS = 12  # a span has every placing of the last two men
