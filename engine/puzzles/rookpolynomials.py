"""Counts rooks alone, or bishops alone, by rook polynomials.

Such a piece takes two lines for itself: a row and a column, or two diagonals. So the boards are the matchings
of a graph that has the lines as vertices and the cells as edges. Each shade of the bishops is a graph of its
own. For the boards that a symmetry leaves unchanged, lines and cells stand for all their images.

The lines are taken in turn. Those passed and still free differ only in which coming lines they cross, so it
is enough to know how many of each such class are free. A square board has few classes, as its diagonals nest.
Others have up to 2**16 states, where the long side is twice the short one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from coachwhip.engine.puzzles.problem import Problem
from coachwhip.engine.runtime.stop import Stop

FIELD = 6  # bits of a state for each class's number of free lines


class Line(NamedTuple):
    """Of its images, the least stands for all."""

    shade: int  # 0 for rooks
    direction: int
    offset: int
    length: int


Crossing = tuple[Line, int]  # the other line, or its own if that is enough, and the pieces that it takes
Graph = dict[Line, Counter[Crossing]]


class Step(NamedTuple):
    """What happens as one more line is passed. A class is known by its field's place in a state."""

    own: int  # the class of the new line alone
    alone: tuple[int, int]  # pieces that take no other line, and the ways to place them
    pieces: int  # that take it and a line of another class
    partners: list[tuple[int, int]]  # such a class, and the ways with each of its lines
    merges: list[tuple[int, int | None]]  # a class that joins another, or that crosses nothing more
    states: int  # at most, afterwards


def _graph(problem: Problem, symmetry: int) -> Graph:
    cells_on, rooks = defaultdict(list), problem.pieces[0] == "R"
    for cell in range(problem.rows * problem.columns):
        row, column = divmod(cell, problem.columns)
        for line in enumerate((row, column) if rooks else (row + column, row - column)):
            cells_on[0 if rooks else (row + column) % 2, *line].append(cell)
    named = {frozenset(cells): Line(*line, len(cells)) for line, cells in cells_on.items()}
    through = defaultdict(set)
    for cells in named:
        for cell in cells:
            through[cell].add(cells)
    graph: Graph = defaultdict(Counter)
    for orbit in problem.orbits(symmetry):
        taken = [cells for cell in orbit for cells in through[cell]]
        if len(set(taken)) == len(taken):
            ends = [_least_image(cells, problem.symmetries()[symmetry], named) for cells in through[orbit[0]]]
            for one, other in {(ends[0], ends[-1]), (ends[-1], ends[0])}:
                graph[one][other, len(orbit)] += 1
    return graph


def _least_image(cells: frozenset[int], image: list[int], named: dict[frozenset[int], Line]) -> Line:
    return min(named[cells := frozenset(map(image.__getitem__, cells))] for _ in range(4))


def _parts(graph: Graph) -> Iterator[set[Line]]:
    left = set(graph)
    while left:
        part = [left.pop()]
        for line in part:
            reached = left.intersection(other for other, _ in graph[line])
            part += reached
            left -= reached
        yield set(part)


def _orders(graph: Graph, part: set[Line]) -> Iterator[list[Line]]:
    """Along the board or from the corners inwards; plainly, or each line after all that it crosses."""
    for lines in (sorted(part), sorted(part, key=lambda line: (line.direction, line.length, line.offset))):
        yield lines
        crossed = ([*sorted(other for other, _ in graph[line]), line] for line in lines)
        yield list(dict.fromkeys(line for group in crossed for line in group))


def _steps(graph: Graph, order: list[Line]) -> list[Step]:
    steps, coming = [], set(order)
    classes: dict[int, list[Line]] = {}
    for line in order:
        coming.remove(line)
        own = min(set(range(0, FIELD * len(order), FIELD)) - classes.keys())
        place_of = {lines[0]: place for place, lines in classes.items()}
        alone, pieces, partners = (0, 0), 0, []
        for (other, taking), ways in graph[line].items():
            if other == line:
                alone = taking, ways
            elif other in place_of:
                pieces = taking
                partners.append((place_of[other], ways))
        classes[own], merges = [line], []
        places: dict[frozenset[tuple[Crossing, int]], int | None] = {frozenset(): None}
        for place, lines in list(classes.items()):
            ahead = frozenset(item for item in graph[lines[0]].items() if item[0][0] in coming)
            if (target := places.setdefault(ahead, place)) != place:
                merges.append((place, target))
                del classes[place]
                if target is not None:
                    classes[target] += lines
        steps.append(
            Step(
                own, alone, pieces, partners, merges, math.prod(len(lines) + 1 for lines in classes.values())
            )
        )
    return steps


def _polynomial(steps: list[Step], most: int, width: int, stop: Stop) -> list[int]:
    """The boards with each number of pieces up to `most`. On the way they are digits of `width` bits."""
    wanted, field = (1 << width * (most + 1)) - 1, (1 << FIELD) - 1
    states = {0: 1}
    for own, alone, pieces, partners, merges, _ in steps:
        after: defaultdict[int, int] = defaultdict(int)
        for state, counts in states.items():
            if stop.is_set():
                return [0] * (most + 1)
            after[state + (1 << own)] += counts
            if alone[1]:
                after[state] += (counts << width * alone[0] & wanted) * alone[1]
            if partners and (more := counts << width * pieces & wanted):
                for place, ways in partners:
                    if times := (state >> place & field) * ways:
                        after[state - (1 << place)] += more if times == 1 else more * times
        states = defaultdict(int)
        for state, counts in after.items():
            for place, target in merges:
                free = state >> place & field
                state += (0 if target is None else free << target) - (free << place)
            states[state] += counts
    return [states[0] >> width * pieces & (1 << width) - 1 for pieces in range(most + 1)]


def count_on_lines(problem: Problem, symmetry: int, stop: Stop) -> int:
    """The boards that a symmetry leaves unchanged. The first symmetry is the identity."""
    most = len(problem.pieces)
    if problem.pieces[0] == "R" and not symmetry:
        return math.comb(problem.rows, most) * math.perm(problem.columns, most)
    graph, total = _graph(problem, symmetry), [1] + [0] * most
    twins = not symmetry and problem.rows * problem.columns % 2 == 0  # the shades are mirror images
    for part in _parts(graph):
        if twins and min(part).shade:
            continue
        plans = (_steps(graph, order) for order in _orders(graph, part))
        steps = min(plans, key=lambda steps: sum(step.states for step in steps))
        choices = (
            1 + sum(ways for (other, _), ways in graph[line].items() if other >= line) for line in part
        )
        counts = _polynomial(steps, most, math.prod(choices).bit_length(), stop)
        for _ in range(1 + twins):
            total = [sum(total[k] * counts[n - k] for k in range(n + 1)) for n in range(most + 1)]
    return total[most]
