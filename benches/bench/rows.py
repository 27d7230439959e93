"""One timing beside what it is compared with, and its line of a Markdown table."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from .measure import Measure, measure

RUNS = 3
HEADINGS = (
    *("work", "ours, s", "against", "its s", "ratio", "must", "goal"),
    *("peak MB", "limit MB", "verdict"),
)


@cache
def ours(command: str, runs: int = RUNS) -> Measure:
    """Many rows share a baseline, which is measured once."""
    return measure(command, runs)


@dataclass(frozen=True)
class Target:
    """At least so many times faster or, for a budget, at most so many times slower."""

    must: float
    goal: float | None = None
    is_budget: bool = False

    def meets(self, ratio: float, bound: float) -> bool:
        return ratio <= bound if self.is_budget else ratio >= bound

    def show(self, bound: float | None) -> str:
        return "" if bound is None else f"{'≤' if self.is_budget else '≥'} {bound:g}×"


def budget(must: float, goal: float | None = None) -> Target:
    return Target(must, goal, is_budget=True)


@dataclass(frozen=True)
class Row:
    work: str
    measured: Measure
    against: str = ""
    # None if there is nothing to compare with, or the peer was not found.
    theirs: Measure | None = None
    target: Target | None = None
    memory_limit: float | None = None
    # False if the answer is not good enough for its speed to count.
    is_right: bool = True

    @property
    def is_speedup(self) -> bool:
        return self.target is not None and not self.target.is_budget

    @property
    def ratio(self) -> float | None:
        if self.theirs is None:
            return None
        if self.is_speedup:
            return self.theirs.seconds / self.measured.seconds
        return self.measured.seconds / self.theirs.seconds

    def verdict(self) -> str:
        if not self.is_right:
            return "**worse answer**"
        if self.memory_limit is not None and self.measured.peak_bytes > self.memory_limit:
            return "**over memory**"
        ratio, target = self.ratio, self.target
        if target is None:
            return "" if self.memory_limit is None else "met"
        if ratio is None:
            return "no peer"
        if target.goal is not None and target.meets(ratio, target.goal):
            return "goal"
        return "met" if target.meets(ratio, target.must) else "**missed**"

    def cells(self) -> list[str]:
        ratio, target = self.ratio, self.target
        sense = "faster" if self.is_speedup else "the time"
        return [
            self.work,
            f"{self.measured.seconds:.3g}",
            self.against,
            "" if self.theirs is None else f"{self.theirs.seconds:.3g}",
            "" if ratio is None else f"{ratio:.1f}× {sense}",
            *(["", ""] if target is None else map(target.show, (target.must, target.goal))),
            f"{self.measured.peak_bytes / 1e6:.0f}",
            "" if self.memory_limit is None else f"{self.memory_limit / 1e6:.0f}",
            self.verdict(),
        ]


def print_table(title: str, headings: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    """Prints each line as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for cells in lines:
        print("|", " | ".join(cell.replace("|", "\\|") for cell in cells), "|")
        sys.stdout.flush()
