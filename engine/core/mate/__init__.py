"""Proving and disproving mates."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .prover import MateProver as MateProver
