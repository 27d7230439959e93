#!/usr/bin/env bash
# Checks that the workflow gives the one-machine results, also when jobs die and parts are damaged.
# It needs snakemake and the tools on PATH. Arguments go to snakemake, to try another executor.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
alignment="$scratch/it's 16S; aligned.fasta"
cp "$here/../data/rrna.fasta" "$alignment"
options=("$@")

workflow() {
    snakemake "$@" --snakefile "$here/Snakefile" --cores 2 --rerun-incomplete "${options[@]}" \
        --config alignment="$alignment" shards=3 replicates=10 threads=1 method="${method:-nj}" >log 2>&1
}

fail() {
    cat log
    echo "check.sh: $1" >&2
    exit 1
}

# The first seqdist to run is killed part of the way through its output.
mkdir bin
cat >bin/seqdist <<SCRIPT
#!/usr/bin/env bash
mkdir '$scratch/killed' 2>/dev/null || exec '$(command -v seqdist)' "\$@"
echo 27
kill -KILL \$\$
SCRIPT
chmod +x bin/seqdist
PATH=$scratch/bin:$PATH workflow tree.nwk supported.nwk || fail "a killed job was not retried"
[[ -d killed ]] || fail "no job was killed"
seqdist "$alignment" | nj | cmp - tree.nwk
seqdist --bootstrap 10 "$alignment" | nj | treesupport | cmp - supported.nwk

mv tree.nwk whole.nwk
rm rows/2-of-3
touch started
workflow tree.nwk || fail "a missing part was not made again"
cmp whole.nwk tree.nwk
[[ rows/1-of-3 -ot started ]] || fail "a finished part was made again"

# What is left is well-formed, so only the checksum can tell.
rm supported.nwk
sed -i '$d' replicates/2-of-3
if workflow supported.nwk || [[ -e supported.nwk ]]; then
    fail "a cut part gave a result"
fi
grep -rq 'replicates/2-of-3: FAILED' log .snakemake || fail "the cut part was not named"

rm -r replicates
method=seqtree workflow supported.nwk || fail "seqtree gave no supports"
seqtree --bootstrap 10 "$alignment" | treesupport | cmp - supported.nwk

echo "check.sh: the workflow agrees with one machine"
