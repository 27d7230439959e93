# SNP distances -> clusters -> coloured tree.
#
#     make -j ALIGNMENT=core.fasta.gz THRESHOLDS=5,10,20 OUT=results
#
# The first threshold colours the tree. As always with make, paths hold no blanks. After changing
# a setting, use another OUT or `make -B`.

ALIGNMENT ?= ../data/outbreak.fasta
THRESHOLDS ?= 2,5
OUT ?= results

# A failure anywhere in a pipe fails the recipe, and -o replaces a file only on success.
SHELL := bash
.SHELLFLAGS := -o pipefail -ec
.DELETE_ON_ERROR:

.PHONY: all
all: $(OUT)/tree.svg

$(OUT):
	mkdir -p $@

$(OUT)/snps.phy: $(ALIGNMENT) | $(OUT)
	seqdist -m count -O lower $< -o $@

$(OUT)/clusters.tsv: $(OUT)/snps.phy
	distclust -t $(THRESHOLDS) $< -o $@

$(OUT)/tree.nwk: $(OUT)/snps.phy
	nj --negative zero --collapse $< | reroot --midpoint --ladderize -o $@

$(OUT)/tree.svg: $(OUT)/tree.nwk $(OUT)/clusters.tsv $(OUT)/snps.phy
	treedraw --color $(OUT)/clusters.tsv --heatmap $(OUT)/snps.phy $< -o $@
