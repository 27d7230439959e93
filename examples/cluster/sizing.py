"""How much memory each step needs, from the size of the alignment."""

import math
import subprocess
from dataclasses import dataclass
from pathlib import Path

FIXED_BYTES = 200e6
HEADROOM = 1.2
BYTES_A_PAIR = {"nj": 8, "bionj": 8, "bme": 32}
SEQTREE_BYTES_A_TAXON = 1000
SUPPORT_BYTES_A_TAXON = 2000
# The commands that unpack a file, by how it starts.
UNPACKERS = {
    b"\x1f\x8b": ["gzip", "-dc"],
    b"\x28\xb5\x2f\xfd": ["zstd", "-dc", "--long=31"],
    b"\x50\x2a\x4d\x18": ["zstd", "-dc", "--long=31"],
    b"\xfd7zXZ\0": ["xz", "-dc"],
}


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
        if method == "seqtree":
            return SEQTREE_BYTES_A_TAXON * self.taxa
        return BYTES_A_PAIR[method] * self.taxa * (self.taxa - 1) / 2

    def replicate_bytes(self, method: str, threads: int) -> float:
        """Each thread may hold a resampled alignment and a matrix of its own."""
        return (threads + 1) * self.alignment_bytes() + threads * self.tree_bytes(method)

    def support_bytes(self) -> float:
        return SUPPORT_BYTES_A_TAXON * self.taxa


def text_bytes(path: str) -> int:
    """The length of a file once unpacked. It is counted, since outbreaks shrink 700 times."""
    with open(path, "rb", buffering=0) as file:
        start = file.read(max(map(len, UNPACKERS)))
        file.seek(0)
        unpacker = next((how for magic, how in UNPACKERS.items() if start.startswith(magic)), None)
        if unpacker is None:
            return Path(path).stat().st_size
        count = ["bash", "-o", "pipefail", "-c", '"$@" | wc -c', "count", *unpacker]
        return int(subprocess.run(count, stdin=file, stdout=subprocess.PIPE, check=True).stdout)


def megabytes(need: float) -> int:
    """What to ask a scheduler for."""
    return math.ceil((need * HEADROOM + FIXED_BYTES) / 1e6)
