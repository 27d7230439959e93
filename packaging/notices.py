"""Prints the licences that must go with the tools when they are built for a Rust target."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NOTICE_NAMES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def notices(target: str) -> str:
    """The licences of the crates that are linked into the tools."""
    tree = cargo("tree", "--target", target, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", "--filter-platform", target))
    parts = []
    for crate in metadata["packages"]:
        title = f"{crate['name']} v{crate['version']}"
        if crate["source"] and title in linked:
            parts.append(f"==== {title}: {crate['license']} ====\n")
            parts.extend(
                file.read_text(encoding="utf-8")
                for file in sorted(Path(crate["manifest_path"]).parent.iterdir())
                if file.is_file() and file.name.upper().startswith(NOTICE_NAMES)
            )
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(notices(sys.argv[1]).encode())
