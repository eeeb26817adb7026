"""Every number that shapes the search. Scores are in the evaluation's units, depths in plies."""

# core: declarations

# Aspiration: an iteration starts with a window round the last score, and widens it when it fails.
ASPIRATION_MIN_DEPTH = 4
ASPIRATION_WINDOW = 17
ASPIRATION_GROWTH_PERCENT = 45
ASPIRATION_MAX_SHORTENING = 3  # a move that keeps beating the window is confirmed a ply less deep each time

GAIN_PERCENT = 274  # of a captured man's value in an exchange: at most what it adds to the evaluation

USUAL_MOVE_NUMBER = 3  # a move tried later than this is likelier to be refuted...
LATEST_MOVE_NUMBER = 9  # ...up to here

# Razoring: so far below alpha that only a capture could help.
RAZOR_MAX_DEPTH = 4
RAZOR_BASE = 150
RAZOR_MARGIN = 200

# Reverse futility: so far above beta that no move of the opponent will bring the score back.
REVERSE_FUTILITY_MAX_DEPTH = 8
REVERSE_FUTILITY_MARGIN = 102
REVERSE_FUTILITY_IMPROVING = 68
REVERSE_FUTILITY_LATENESS = 9  # less for each place that the opponent's move came later in its order
REVERSE_FUTILITY_LEVEL = 850  # 1024ths of the margin in a level game, and one more for each unit of lead
REVERSE_FUTILITY_MAX_LEAD = 1000
REVERSE_FUTILITY_COMPLEXITY_PERCENT = 83  # of the correction that the evaluation needed

NULL_MOVE_MIN_DEPTH = 3
NULL_MOVE_MARGIN = 153  # the static score must beat beta by this, less the slack for each ply
NULL_MOVE_SLACK = 20
NULL_MOVE_LATENESS = 12
NULL_MOVE_REDUCTION = 4
NULL_MOVE_DEPTH_DIVISOR = 3
NULL_MOVE_SURPLUS_DIVISOR = 193
NULL_MOVE_MAX_SURPLUS_PLIES = 3
NULL_MOVE_VERIFY_DEPTH = 14
NULL_MOVE_VERIFY_PERCENT = 75  # of the plies of that search go without guesses

# ProbCut: a capture that beats beta by a margin in a shallow search would beat it in the full one.
PROBCUT_MIN_DEPTH = 5
PROBCUT_MARGIN = 210
PROBCUT_REDUCTION = 4

# Without a move from the table the ordering is poor, and a shallower search will supply one.
IIR_MIN_DEPTH = 4
IIR_TABLE_SLACK = 4  # a move from a search shallower by more than this is as good as none

# Between these depths, once a move has raised alpha, the others are searched a ply less deep.
SETTLED_MIN_DEPTH = 3
SETTLED_MAX_DEPTH = 13

# Pruning single moves.
LATE_MOVE_BASE = 3
LATE_MOVE_PERCENT = 62  # of the base plus the depth squared
LATE_MOVE_IMPROVING_PERCENT = 108
NOISY_FUTILITY_MAX_DEPTH = 5
NOISY_FUTILITY_MARGIN = 121
FUTILITY_MAX_DEPTH = 8
FUTILITY_BASE = 80
FUTILITY_MARGIN = 79
FUTILITY_HISTORY_DIVISOR = 180
HISTORY_PRUNING_MAX_DEPTH = 4
HISTORY_PRUNING_MARGIN = 7500
QUIET_EXCHANGE_MARGIN = 21  # times the depth squared
NOISY_EXCHANGE_MARGIN = 135  # times the depth
QUIESCENCE_FUTILITY_MARGIN = 135
QUIESCENCE_MAX_MOVES = 3
QUIESCENCE_TRUST_PERCENT = 54

# Singular extension: the table's move is extended if every other falls short of it by a margin.
SINGULAR_MIN_DEPTH = 5
SINGULAR_TABLE_SLACK = 3
SINGULAR_MARGIN_SIXTEENTHS = 22  # times the depth
DOUBLE_EXTENSION_MARGIN = 20
TRIPLE_EXTENSION_MARGIN = 100
LOW_DEPTH_SINGULAR_MARGIN = 15
NEGATIVE_EXTENSION = 2
EXTENSION_REACH = 2  # times the root's depth

# Late move reductions, in 1024ths of a ply: BASE + SLOPE * ln(depth) * ln(move number), then the rest.
REDUCTION_MIN_DEPTH = 2
QUIET_REDUCTION_BASE = 960
QUIET_REDUCTION_SLOPE = 420
NOISY_REDUCTION_BASE = 420
NOISY_REDUCTION_SLOPE = 320
REDUCTION_AT_CUT_NODE = 1720
REDUCTION_NOT_IMPROVING = 1200
REDUCTION_NOISY_TABLE_MOVE = 330
REDUCTION_EASY_CHILDREN = 800
EASY_CHILDREN_CUTOFFS = 3
REDUCTION_AFTER_BEST_MOVE = 400
REDUCTION_LESS_FOR_COMPLEXITY = 6  # for each unit of the correction
REDUCTION_LESS_ON_PV = 1030
REDUCTION_LESS_FOR_DEEP_ENTRY = 450
REDUCTION_LESS_FOR_CHECK = 886
QUIET_HISTORY_DIVISOR = 13
NOISY_HISTORY_DIVISOR = 7
DEEPER_MARGIN = 48  # a reduced move that beats the best by this much is searched again a ply deeper
SHALLOWER_MARGIN = 9

# Hindsight: a reduced move gets a ply back, or loses another, by what it cost in static score.
HINDSIGHT_DEEPER_REDUCTION = 3
HINDSIGHT_DEEPER_SWING = 0
HINDSIGHT_SHALLOWER_SWING = 144

# History: a cutoff at depth d is worth min(SLOPE * d - OFFSET, CAP).
HISTORY_SLOPE = 720
HISTORY_OFFSET = 130
HISTORY_CAP = 2000
HISTORY_SURPRISE_MARGIN = 70  # a cutoff this far above beta counts as a ply deeper, as does one from below it
HISTORY_BLAME_PERCENT = 128  # for the moves that failed before it
EARLY_MOVES = 2
EARLY_BLAME_PERCENT = 50  # for the move that was refuted, if it was among that many first ones
TABLE_CUTOFF_PERCENT = 33  # for the move of an entry that cuts off
SATURATION = 42000  # a move whose histories add up to this much gains no more
PLAIN_HISTORY_SIXTEENTHS = 11
NEAR_CONTINUATION_SIXTEENTHS = 16  # of the histories that follow on the last two moves
FAR_CONTINUATION_SIXTEENTHS = 11  # on the move four plies back
SECOND_LOOK_PERCENT = 60  # for a reduced move that holds up at full depth
REFUTATION_CUT_NODE_PERCENT = 50
REFUTATION_SURPRISE_PERCENT = 51
REFUTATION_SURPRISE_MARGIN = 90
REFUTATION_LATE_MOVES = 6
REFUTATION_LATE_PERCENT = 65
STATIC_HISTORY_SLOPE = 9
STATIC_HISTORY_CAP = 1200
STATIC_HISTORY_OFFSET = 40
STATIC_HISTORY_PERCENT = 55
HORIZON_SWING_PERCENT = 60  # of a swing counts where the quiescence search sees it

# The order of moves, on the scale of the histories. `Prospects` explains the names.
KILLER_ORDER_BONUS = 8500
REPLY_ORDER_BONUS = 4100
RETURN_ORDER_PENALTY = 4800  # for taking back our last move
CHECK_ORDER_BONUS = 9500
ESCAPE_ORDER_BONUS = 11500  # from the attack of a lesser man
RESCUE_ORDER_BONUS = 3000  # of a hanging man
FRESH_THREAT_ORDER_BONUS = 3000
HARRY_ORDER_BONUS = 4200
RAID_ORDER_BONUS = 3000
GUARD_ORDER_BONUS = 8500
SUPPORT_ORDER_BONUS = 4000
UNSAFE_ORDER_PENALTY = 12500
LESSER_ORDER_PENALTY = 6000
CROSSFIRE_ORDER_PENALTY = 3800
UNGUARDED_ORDER_BONUS = 3000  # for a capture that cannot be answered
VICTIM_ORDER_WEIGHT = 16
GOOD_CAPTURE_HISTORY_DIVISOR = 48

# Correction history: how far searches have fallen from the evaluation in like positions.
CORRECTION_MAX_STEP = 256
CORRECTION_DEPTH_DIVISOR = 8
PAWN_CORRECTION_WEIGHT = 38
PIECE_CORRECTION_WEIGHT = 54
MOVES_CORRECTION_WEIGHT = 44
MOVE_CORRECTION_WEIGHT = 10
ATTACKED_CORRECTION_WEIGHT = 14
CORRECTION_DIVISOR = 610

FADE_PLIES = 220  # the evaluation would reach 0 after this many plies without a capture or pawn move
TABLE_AGE_WEIGHT = 4  # plies of depth that one search of age costs an entry
TABLE_KEEP_SLACK = 4
TABLE_KEEP_PV_SLACK = 2


# The clock. A move's share is the time left, with the increments to come, over the horizon.
CLOCK_HORIZON = 22
SOFT_LIMIT_PERCENT = 75
HARD_LIMIT_SHARES = 4
NODE_SHARE_BASE_PERCENT = 58
NODE_SHARE_SLOPE_PERCENT = 178
STABLE_PERCENT = 71
UNSTABLE_EXTRA_PERCENT = 105
MAX_RELIEF_PERCENT = 16
MAX_WORRY_PERCENT = 55
SCORE_MEMORY = 3  # depths over which the score is averaged, to see it fall

# Not for tuning: sizes, units, safeguards, and what no match between equals can judge.
REDUCTION_UNIT = 1024
HISTORY_LIMIT = 16384
CORRECTION_SLOTS = 16384
CORRECTION_LIMIT = 1024
TABLE_TRUST_CLOCK = 90  # past this halfmove clock, stored scores may ignore the fifty-move rule
TABLEBASE_DEPTH_BONUS = 6  # a probe is stored as if searched this much deeper
NODES_BETWEEN_POLLS = 1024
SIGNAL_POLL_MS = 20

# A weakened engine: how likely a move is to be overlooked, relative to the level's `oversight`.
OVERSIGHT_NOISY = 1
OVERSIGHT_QUIET = 3
OVERSIGHT_BACKWARDS = 2
OVERSIGHT_LONG = 1
OVERSIGHT_LONG_SQUARES = 4

HARD_LIMIT_PERCENT = 70  # of the clock, at most
CLOCK_RESERVE_MS = 170  # never planned for: a virtual machine can stall for 100 ms, and soon again
MOVE_COST_MS = 3  # the least that a move takes off the clock. With less increment than that...
THRIFT_SECONDS = 6  # ...shares are halved when this much is left, and shrink faster from there
FORCED_MOVE_DEPTH = 4  # enough to name a reply to ponder on
MATE_CONFIRMATION_PLIES = 12  # on the clock, a mate is played once the search is this much deeper
