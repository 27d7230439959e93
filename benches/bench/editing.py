"""The rows of treeedit, each against rerooting the same tree."""

from collections.abc import Iterator

from .rows import Row, budget, ours
from .workloads import Workloads


def edits(workloads: Workloads) -> Iterator[Row]:
    """Editing a tree"""
    for kind in "random-tree", "ladder-tree":
        plain = workloads.get(kind, 1_000_000)
        give_supports = """awk -v RS=')' '{ printf "%s%s", (NR > 1 ? ")" NR % 101 : ""), $0 }'"""
        tree = plain.through(give_supports, "supported")
        tips = plain.through("treeedit --list", "tips")
        half = tips.through("awk 'NR % 2'", "half")
        table = tips.through("""awk '{ print $0 "\\tisolate_" NR }'""", "table")
        usual = ours(f"reroot {tree}")
        for option, value in {
            "--keep": half,
            "--rename": table,
            "--collapse-support": "50",
            "--scale": "2",
            "--strip": "supports",
            "--ladderize": "",
            "--stats": "",
        }.items():
            measured = ours(f"treeedit {option} {value} {tree}")
            work = f"`treeedit {option}`: {tree.label}"
            yield Row(work, measured, "`reroot`", usual, budget(2, 1))
