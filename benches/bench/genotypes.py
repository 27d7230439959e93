"""The rows that compare distances from a VCF with those of PLINK and VCF2Dis."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from .measure import Measure, measure, output
from .peers import CORES
from .rows import Row, Target, ours
from .workloads import Workload, Workloads

PAIR_BYTES = 12
BUFFER_BYTES = 100e6
# PLINK prints six digits.
TOLERANCE = 1e-6


def genotypes(workloads: Workloads) -> Iterator[Row]:
    """Distances from a bgzipped VCF"""
    panel, called = workloads.get("panel", 2500, 100_000), workloads.get("called", 300, 200_000)
    for vcf, target in (panel, Target(3, 6)), (called, Target(2, 4)):
        work, measured = f"`seqdist`: {vcf.label}", ours(f"seqdist -q {vcf}")
        theirs, limit = _plink(vcf), PAIR_BYTES * vcf.taxa**2 / 2 + BUFFER_BYTES
        is_right = theirs is None or _matches_plink(vcf)
        yield Row(work, measured, "PLINK 1.9", theirs, target, limit, is_right)
    yield Row(work, measured, "VCF2Dis", _vcf2dis(called), Target(10, 20))


def _named(vcf: Workload) -> str:
    """The peers know a compressed file by its name."""
    link = Path(f"{vcf}.vcf.gz")
    if not link.exists():
        link.symlink_to(vcf.file)
    return link.name


def _plink(vcf: Workload) -> Measure | None:
    command = f"plink1.9 --silent --threads {CORES} --vcf {_named(vcf)} --double-id"
    command += " --distance square 1-ibs flat-missing"
    return measure(command) if shutil.which("plink1.9") else None


def _matches_plink(vcf: Workload) -> bool:
    """Compares the last rows."""
    our_row = output(f"seqdist -q -O tsv {vcf} | tail -n 1").split()[1:]
    pairs = zip(our_row, output("tail -n 1 plink.mdist").split(), strict=True)
    return all(abs(float(a) - float(b)) <= TOLERANCE for a, b in pairs)


def _vcf2dis(vcf: Workload) -> Measure | None:
    """It gets the better of its two builds."""
    builds = [build for build in ("VCF2Dis", "VCF2Dis_multi") if shutil.which(build)]
    commands = [f"{build} -InPut {_named(vcf)} -OutPut vcf2dis.mat" for build in builds]
    return min(map(measure, commands), default=None)
