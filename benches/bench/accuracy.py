"""How near each method comes to the tree that the sequences evolved on."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import mean

from . import peers
from .measure import output
from .rows import print_table
from .workloads import Workload, Workloads

METHODS = ("upgma", "nj", "nj -m bionj", "nj -m bme")
ALIGNMENTS = {100: 20, 1000: 5}
SITES = 1000


def print_accuracy(workloads: Workloads) -> None:
    methods = (f"`{method}`" for method in METHODS)
    headings = ("taxa", "clock", "alignments", *methods, "ape `fastme.bal`")
    title = "Accuracy: mean normalised RF distance to the true tree"
    print_table(title, headings, _lines(workloads))


def _lines(workloads: Workloads) -> Iterator[list[str]]:
    for taxa, count in ALIGNMENTS.items():
        seeds = range(1 if workloads.smoke else count)
        sources = [replace(workloads, seed=100 * workloads.seed + seed) for seed in seeds]
        for clock in True, False:
            alignments = [source.get("diverse", taxa, SITES, clock) for source in sources]
            by_method = zip(*map(_errors, alignments), strict=True)
            cells = [f"{mean(errors):.3f}" for errors in by_method]
            cells += ["not found"] * (len(METHODS) + 1 - len(cells))
            yield [f"{alignments[0].taxa:,}", "yes" if clock else "no", str(len(seeds)), *cells]


def _errors(alignment: Workload) -> list[float]:
    table = alignment.matrix("tsv")
    builders = [f"{method} {table}" for method in METHODS]
    if peers.ape_fastme(table, "ape.nwk") is not None:
        builders.append("cat ape.nwk")
    trees = " && ".join([f"cat {alignment.true_tree}", *builders])
    header, *lines = map(str.split, output(f"({trees}) | treecompare").splitlines())
    return [float(cells[header.index("rf_normalised")]) for cells in lines]
