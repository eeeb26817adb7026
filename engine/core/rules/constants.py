"""The fixed numbers of chess and of the engine. Compiled in as constants, and importable from Python."""

# core: declarations

# Colours and kinds are numbered as in python-chess. A piece is 2 * kind + colour, and 0 is none.
BLACK = 0
WHITE = 1
PAWN = 1
KNIGHT = 2
BISHOP = 3
ROOK = 4
QUEEN = 5
KING = 6
KIND_SLOTS = 7
PIECE_SLOTS = 14

# A move code is origin | target << 6 | special << 12. The special is 0, the kind promoted to, or one of
# these. Castling is coded as the king taking its own rook, which also serves Chess960.
NO_MOVE = 0
EN_PASSANT = 1
CASTLING = 6

NOISY_MOVES = 1  # captures and promotions
QUIET_MOVES = 2
ALL_MOVES = 3

# Enough for any material. With n men there are at most 27 n moves, and at most 16 to each of the 64 - n
# other squares: under 650 in all. Promotions add at most 66, and a list may be written MAX_LANES too far.
MAX_MOVES = 768
MAX_LANES = 16  # see lanes.h
MAX_PLY = 128
MAX_DEPTH = 120
FIFTY_MOVES = 100  # in plies

INFINITE_SCORE = 32001
NO_SCORE = 32002
MATE = 32000  # mate in n plies scores MATE - n
LEAST_MATE = 31000
TABLEBASE_WIN = 20000  # less the plies to the probe
LEAST_WIN = 19000  # from here up a score is proven, not estimated

# What the men are worth in an exchange.
PAWN_VALUE = 100
MINOR_VALUE = 340
ROOK_VALUE = 540
QUEEN_VALUE = 1020

UPPER_BOUND = 1
LOWER_BOUND = 2
EXACT_BOUND = 3

TABLEBASE_MEN = 7
NOT_IN_TABLES = 3  # beside the results: 2 a win, 1 a win that the fifty-move rule spoils, 0 a draw, and so on
