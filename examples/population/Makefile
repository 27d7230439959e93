# Genotypes -> tree -> supports -> picture, coloured by population.
#
#     make VCF='chr1.vcf.gz chr2.vcf.gz' POPULATIONS=my.tsv OUT=results
#
# POPULATIONS is a table with a header: the samples' names, then their populations. BLOCK should
# span the distance over which variants are linked. As always with make, paths hold no blanks. After
# changing a setting, use another OUT or `make -B`.

VCF ?= ../data/calls.vcf.gz
POPULATIONS ?= ../data/populations.tsv
MAX_MISSING ?= 0.2
REPLICATES ?= 100
BLOCK ?= 10
OUT ?= results

# A failure anywhere in a pipe fails the recipe, and -o replaces a file only on success.
SHELL := bash
.SHELLFLAGS := -o pipefail -ec
.DELETE_ON_ERROR:

.PHONY: all
all: $(OUT)/tree.svg

$(OUT):
	mkdir -p $@

# The tree of the genotypes themselves comes first, then one for each replicate.
$(OUT)/replicates.nwk: $(VCF) | $(OUT)
	seqdist --pool --max-missing $(MAX_MISSING) -b $(REPLICATES) --block $(BLOCK) $^ | nj -o $@

$(OUT)/tree.nwk: $(OUT)/replicates.nwk
	treesupport $< -o $@

$(OUT)/tree.svg: $(OUT)/tree.nwk $(POPULATIONS)
	treedraw --layout unrooted --color $(POPULATIONS) $< -o $@
