{% set version = load_file_data("Cargo.toml")["workspace"]["package"]["version"] %}

package:
  name: sneath
  version: {{ version }}

# The last commit of this checkout. For Bioconda, put a release's version above, its `url` and
# `sha256` here, and its `home` under `about`.
source:
  git_url: ../..

build:
  number: 0
  run_exports:
    - {{ pin_subpackage("sneath", max_pin="x.x") }}

requirements:
  build:
    - {{ compiler("c") }}
    - {{ stdlib("c") }}
    - {{ compiler("rust") }}
    - make
    - python

test:
  source_files:
    - examples/data
  commands:
    - seqdist examples/data/rrna.fasta | nj | cmp - examples/data/rrna.nwk
    - seqtree examples/data/rrna.fasta | reroot | treedraw
    - test -f "$PREFIX/share/man/man7/sneath.7"

about:
  summary: Distance-based phylogenetics as small Unix filters
  license: MIT OR Apache-2.0
  license_family: MIT
  license_file:
    - LICENSE-APACHE
    - LICENSE-MIT
    - LICENSE-THIRD-PARTY

extra:
  additional-platforms:
    - linux-aarch64
    - osx-arm64
