"""Elo with error bars, and the sequential probability ratio test.

Both take counts of outcomes that are evenly spaced from a loss to a win: three for single games, or five for
pairs of games on one opening, whose results are not independent.
"""

import math
from collections.abc import Sequence
from statistics import NormalDist

SPRT_BOUND = math.log(0.95 / 0.05)  # for errors of 5% each way
UNSEEN = 1e-3  # the count given to an outcome that has not happened, as fastchess and fishtest do


def _moments(shares: Sequence[float]) -> tuple[list[float], float, float]:
    scores = [index / (len(shares) - 1) for index in range(len(shares))]
    mean = sum(share * score for share, score in zip(shares, scores, strict=True))
    variance = sum(share * (score - mean) ** 2 for share, score in zip(shares, scores, strict=True))
    return scores, mean, math.sqrt(variance)


def elo_of(score: float) -> float | None:
    """None where there is no finite answer."""
    return 400 * math.log10(score / (1 - score)) if 1e-12 < score < 1 - 1e-12 else None


def elo_with_error(counts: Sequence[int]) -> tuple[float | None, float | None]:
    """The error is half of the 95% interval. Outcomes that are all alike show no spread to judge it by."""
    total = sum(counts)
    if not total:
        return None, None
    _, mean, deviation = _moments([count / total for count in counts])
    if max(counts) == total:
        return elo_of(mean), None
    low, high = map(elo_of, map(NormalDist(mean, deviation / math.sqrt(total)).inv_cdf, (0.025, 0.975)))
    return elo_of(mean), None if low is None or high is None else (high - low) / 2


def _tilt(seen: list[float], constraint: list[float]) -> list[float]:
    """The likeliest distribution, given the shares seen, under which `constraint` has mean zero."""
    low, high = -1 / max(constraint), -1 / min(constraint)
    for _ in range(50):
        multiplier = (low + high) / 2
        tilted = [share / (1 + multiplier * value) for share, value in zip(seen, constraint, strict=True)]
        if sum(share * value for share, value in zip(tilted, constraint, strict=True)) > 0:
            low = multiplier
        else:
            high = multiplier
    return tilted


def _log_likelihood(seen: list[float], normalised_elo: float) -> float:
    """Of the likeliest distribution whose mean lies this far above a half, in its own deviations.

    That condition is not linear, so it is linearised at the last answer until the answer stays. The method
    is from Michel Van den Bergh's work on normalised Elo.
    """
    distance = normalised_elo * math.sqrt(2) * math.log(10) / 800
    shares = [1 / len(seen)] * len(seen)
    for _ in range(20):
        scores, mean, deviation = _moments(shares)
        constraint = [s - 0.5 - distance * (deviation + (s - mean) ** 2 / deviation) / 2 for s in scores]
        if not min(constraint) < 0 < max(constraint):
            break
        previous, shares = shares, _tilt(seen, constraint)
        if math.dist(previous, shares) < 1e-7:
            break
    return sum(share * math.log(fitted) for share, fitted in zip(seen, shares, strict=True))


def log_likelihood_ratio(pairs: Sequence[int], elo0: float, elo1: float) -> float:
    """Above SPRT_BOUND it accepts `elo1`, and below its negative `elo0`."""
    counts = [count or UNSEEN for count in pairs]
    seen = [count / sum(counts) for count in counts]
    return sum(counts) * (_log_likelihood(seen, elo1) - _log_likelihood(seen, elo0))
