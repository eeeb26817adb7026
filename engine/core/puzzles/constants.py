"""The puzzles' fixed numbers. Compiled in as constants, and importable from Python."""

# core: declarations

MAX_SIDE = 32
MAX_CELLS = 1024
MAX_WORDS = 16
GROUPS = 5  # like pieces form a group, and the groups are placed one after the other
MAX_SYMMETRIES = 8
IDENTITY_ONLY = 1  # a set of symmetries is a bit mask, and the first is the identity
MAX_PAIRS = 512
PAIR_WORDS = 8
BATCH = 64  # partial boards of queens: the busy rows' stacks then fit the first cache
PROFILE_WORDS = 3  # at two bits a cell, three rows of the widest board

GRID = 0
FEN = 1
JSONL = 2
CELLS = 3  # each piece's cell in 16 bits
LONGEST_BOARD = 16384  # bytes, in any of those formats

THROWS = 72  # a coin and two dice
MAX_ROUNDS = 1000
GOES_ON = 0
ROOK_IS_TAKEN = 1
BISHOP_IS_TAKEN = 2
