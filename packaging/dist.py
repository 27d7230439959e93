"""Builds a wheel and an archive of the tools for each Rust target that is named.

The archive is the wheel laid out as a prefix, so both hold the same files. Linux targets are
linked by Zig, which can aim at an old glibc from any machine.
"""

import argparse
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from notices import ROOT, notices

# maturin finds it by the pattern in pyproject.toml.
NOTICES = ROOT / "LICENSE-THIRD-PARTY"
GLIBC_2_17 = "manylinux2014"


def build_wheel(target: str, folder: Path) -> Path:
    command = ["maturin", "build", "--release", "--target", target, "--out", str(folder)]
    if "linux" in target:
        command += ["--zig", "--compatibility", GLIBC_2_17]
    NOTICES.write_text(notices(target), encoding="utf-8")
    try:
        subprocess.run(command, cwd=ROOT, check=True)
    finally:
        NOTICES.unlink()
    (wheel,) = folder.glob("*.whl")
    return wheel


def write_archive(wheel: Path, target: str, scratch: Path, out: Path) -> str:
    release = "-".join(wheel.name.split("-")[:2])
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(scratch)
    prefix = (scratch / f"{release}.data/data").rename(scratch / f"{release}-{target}")
    (scratch / f"{release}.data/scripts").rename(prefix / "bin")
    for tool in (prefix / "bin").iterdir():
        tool.chmod(0o755)
    shutil.copytree(scratch / f"{release}.dist-info/licenses", prefix / "share/doc/sneath")
    kind = "zip" if "windows" in target else "gztar"
    return shutil.make_archive(
        str(out / prefix.name), kind, scratch, prefix.name, owner="root", group="root"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True, help="the folder to write to")
    parser.add_argument("targets", nargs="+", metavar="TARGET")
    options = parser.parse_args()
    out = options.out.resolve()
    out.mkdir(parents=True, exist_ok=True)
    for target in options.targets:
        with tempfile.TemporaryDirectory() as scratch:
            wheel = build_wheel(target, Path(scratch))
            print(write_archive(wheel, target, Path(scratch), out))
            print(shutil.copy(wheel, out))


if __name__ == "__main__":
    main()
