#!/usr/bin/env bash
set -euo pipefail

# Conda's Rust always names its target, which moves the tools to a folder of that name.
make install PREFIX="$PREFIX" BUILT="target/$CARGO_BUILD_TARGET/release"
python packaging/notices.py "$CARGO_BUILD_TARGET" >LICENSE-THIRD-PARTY
