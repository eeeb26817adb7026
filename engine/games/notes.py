"""The scores and times that comments carry: `[%eval 0.31,12]`, `[%clk 0:04:57]` and `[%emt 0:00:03]`."""

import math
import re
from typing import NamedTuple

_TIME = r"(?:(\d{1,6}):)??(?:(\d{1,4}):)?(\d{1,9}(?:[.,]\d+)?)"
_EVAL = r"(?:#([-+]?\d{1,9})|([-+]?(?:\d{1,9}\.?|\d{0,9}\.\d+)))(?:[,/]\s?(\d{1,9}))?"
# `+0.31/12 0.104s`, as Cute Chess and our matches write it: the mover's score, the depth and the time.
_MATCH_NOTE = r"(?:([-+]?)(?:M(\d{1,9})|(\d{1,9}\.\d+))/(\d{1,9}),?\s*)?(?:(\d{1,9}(?:\.\d+)?)s\b)?"


class Score(NamedTuple):
    """From White's side: either centipawns or the moves to mate, which are negative if White is mated."""

    centipawns: int | None = None
    moves_to_mate: int | None = None

    def white(self) -> "Score":
        return self

    def black(self) -> "Score":
        return Score(*(value and -value for value in self))

    def pov(self, color: bool) -> "Score":
        return self if color else self.black()

    def is_mate(self) -> bool:
        return self.moves_to_mate is not None

    def mate(self) -> int | None:
        return self.moves_to_mate

    def score(self, *, mate_score: int | None = None) -> int | None:
        """The centipawns. A mate has none, or `mate_score` less its moves."""
        if self.moves_to_mate is None or mate_score is None:
            return self.centipawns
        return (mate_score if self.moves_to_mate > 0 else -mate_score) - self.moves_to_mate


def read_time(text: str) -> float | None:
    """The seconds of `1:04:57.5`, `4:57` or `57`."""
    found = re.fullmatch(_TIME, text)
    return found and 3600 * int(found[1] or 0) + 60 * int(found[2] or 0) + float(found[3].replace(",", "."))


def write_time(seconds: float) -> str:
    """To the millisecond, with no zeros at the end: `0:04:57.5`."""
    if not math.isfinite(seconds):
        raise ValueError(f"{seconds} is not a time")
    minutes, milliseconds = divmod(round(1000 * max(seconds, 0)), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}".rstrip("0").rstrip(".")


def _command(name: str) -> re.Pattern[str]:
    return re.compile(rf"\[%{name}\s([^][]*)\]")


def _value(comments: list[str], name: str) -> str:
    values = [value for comment in comments for value in _command(name).findall(comment)]
    return values[-1].strip() if values else ""


def with_command(comments: list[str], name: str, value: str | None) -> list[str]:
    """The comments with this command in the place of any that they had, or else at the end of the first."""
    command, changed = "" if value is None else f"[%{name} {value}]", []
    for comment in comments:
        before, *others = _command(name).split(comment)[::2]
        if others:
            comment = " ".join(filter(None, map(str.strip, [before, command, *others])))
            command = ""
        if comment:
            changed.append(comment)
    return [" ".join([*changed[:1], command]), *changed[1:]] if command else changed


def read_clock(comments: list[str]) -> float | None:
    return read_time(_value(comments, "clk"))


def _match_note(comments: list[str]) -> tuple[str | None, ...]:
    found = re.match(_MATCH_NOTE, comments[0] if comments else "")
    assert found
    return found.groups()


def read_move_time(comments: list[str]) -> float | None:
    return read_time(_value(comments, "emt") or _match_note(comments)[4] or "")


def read_eval(comments: list[str], mover: bool) -> tuple[Score | None, int | None]:
    """The score and its depth."""
    if found := re.fullmatch(_EVAL, _value(comments, "eval")):
        (mate, pawns, depth), is_turned = found.groups(), False
    else:
        sign, mate, pawns, depth, _ = _match_note(comments)
        is_turned = (sign == "-") == mover
    if not mate and not pawns:
        return None, None
    score = Score(moves_to_mate=int(mate)) if mate else Score(round(100 * float(pawns)))
    return score.pov(not is_turned), int(depth) if depth else None


def write_eval(score: Score, depth: int | None) -> str:
    text = f"#{score.moves_to_mate}" if score.is_mate() else f"{(score.centipawns or 0) / 100:.2f}"
    return text if depth is None else f"{text},{max(depth, 0)}"
