"""The rows for spanning trees and close pairs."""

import shutil
from collections.abc import Iterator

from .measure import Measure, measure
from .rows import Row, Target, budget, ours
from .workloads import Workload, Workloads

TREE = "seqdist -q -m count --mst"


def spanning(workloads: Workloads) -> Iterator[Row]:
    """Spanning trees, beside GrapeTree and counting every pair"""
    profiles = workloads.get("profiles", 5000)
    work = f"`seqdist --mst`: {profiles.label}"
    yield Row(work, ours(f"{TREE} {profiles}"), "GrapeTree", _grapetree(profiles), Target(100, 300))

    # A number for undefined pairs rules out every bound, so all pairs are counted.
    every_pair = "seqdist -q -m count --undefined 1000000 --max-dist 10"
    for kind, taxa, target in ("outbreak", 100_000, Target(5, 15)), ("diverse", 0, budget(1.2)):
        samples = workloads.get(kind, taxa)
        theirs = ours(f"{every_pair} {samples} | distclust -t 10", runs=1)
        work = f"`seqdist --mst`: {samples.label}"
        yield Row(work, ours(f"{TREE} {samples}"), "counting every pair", theirs, target)


def million(workloads: Workloads) -> Iterator[Row]:
    """A spanning tree of a million genomes, streamed from the simulator"""
    most = 1000 if workloads.smoke else 1_000_000
    tenth, whole = (
        ours(f"simulate outbreak -n {taxa} --seed {workloads.seed} | {TREE}", runs=1)
        for taxa in (most // 10, most)
    )
    yield Row(f"`seqdist --mst`: outbreak, {most:,}", whole, "a tenth", tenth, budget(30, 12))


def _grapetree(profiles: Workload) -> Measure | None:
    if shutil.which("grapetree") is None:
        return None
    table = profiles.through("sed '1s/^/#/; s/LNF/0/g'", "grapetree.tsv")
    return measure(f"grapetree -p {table} -m MSTreeV2")
