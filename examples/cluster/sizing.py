"""How much memory each step needs, from the size of the alignment."""

import gzip
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

FIXED_BYTES = 200e6
HEADROOM = 1.2
BYTES_A_PAIR = {"nj": 8, "bionj": 8, "bme": 32}
SUPPORT_BYTES_A_TAXON = 2000
# The most that text is assumed to shrink under zstd, whose files Python cannot open.
ZSTD_RATIO = 100
BLOCK = 1 << 24


@dataclass(frozen=True)
class Size:
    """An alignment's taxa, and the length of its text once decompressed."""

    taxa: int
    text_bytes: int

    @classmethod
    def of(cls, path: str) -> "Size":
        with open(path, "rb") as alignment:
            count = ["counttrees", "--approx"]
            table = subprocess.run(count, stdin=alignment, stdout=subprocess.PIPE, check=True)
        return cls(taxa=int(table.stdout.splitlines()[1].split()[0]), text_bytes=text_bytes(path))

    def alignment_bytes(self) -> float:
        """seqdist holds at most a byte for each letter, and never the matrix."""
        return self.text_bytes

    def tree_bytes(self, method: str) -> float:
        return BYTES_A_PAIR[method] * self.taxa * (self.taxa - 1) / 2

    def replicate_bytes(self, method: str, threads: int) -> float:
        """Each thread may hold a resampled alignment and a matrix of its own."""
        return (threads + 1) * self.alignment_bytes() + threads * self.tree_bytes(method)

    def support_bytes(self) -> float:
        return SUPPORT_BYTES_A_TAXON * self.taxa


def text_bytes(path: str) -> int:
    if path.endswith((".gz", ".bgz")):
        with gzip.open(path) as text:
            return sum(map(len, iter(lambda: text.read(BLOCK), b"")))
    return Path(path).stat().st_size * (ZSTD_RATIO if path.endswith(".zst") else 1)


def megabytes(need: float) -> int:
    """What to ask a scheduler for."""
    return math.ceil((need * HEADROOM + FIXED_BYTES) / 1e6)
