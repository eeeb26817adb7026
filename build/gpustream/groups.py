"""Rows that are sorted by the weights that they use, so that each job of a kernel needs only one set."""

from typing import NamedTuple

import torch
import triton
import triton.language as tl
from torch import Tensor

MAX_GROUPS = tl.constexpr(32)


class Groups(NamedTuple):
    order: Tensor  # the original place of each sorted row
    bounds: Tensor  # where each group starts among them, and where the last ends
    number: int

    def jobs(self, rows: int) -> int:
        """Enough jobs of this many rows, however the groups fall."""
        return len(self.order) // rows + self.number


def grouped(keys: Tensor, number: int) -> Groups:
    in_order, order = keys.to(torch.uint8).sort(stable=True)
    all_keys = torch.arange(MAX_GROUPS.value + 1, dtype=torch.uint8, device=keys.device)
    return Groups(order.int(), torch.searchsorted(in_order, all_keys, out_int32=True), number)


@triton.jit
def span_of(bounds: tl.tensor, job: tl.tensor, rows: tl.constexpr) -> tuple[tl.tensor, tl.tensor, tl.tensor]:
    """The job's group, and its first row and end. A spare job has no rows."""
    groups = tl.arange(0, MAX_GROUPS)
    starts, ends = tl.load(bounds + groups), tl.load(bounds + groups + 1)
    jobs = (ends - starts + rows - 1) // rows
    rank = job - tl.cumsum(jobs, 0) + jobs
    mine = (rank >= 0) & (rank < jobs)
    first = tl.sum(tl.where(mine, starts + rank * rows, 0))
    return tl.sum(tl.where(mine, groups, 0)), first, tl.minimum(tl.sum(tl.where(mine, ends, 0)), first + rows)
