# Alignment -> check -> tree -> supports -> root -> edits -> picture.
#
#     make -j ALIGNMENT=my.fasta OUTGROUP=Platypus NAMES=names.tsv OUT=results
#
# An empty OUTGROUP roots at the midpoint. Branches with less than SUPPORT percent are collapsed.
# NAMES, if given, is a table of each sequence's name and the name to show. As always with make,
# paths hold no blanks. After changing a setting, use another OUT or `make -B`.

ALIGNMENT ?= ../data/rrna.fasta
OUTGROUP ?= Methanococcus
MODEL ?= tn93
REPLICATES ?= 100
SUPPORT ?= 70
NAMES ?=
OUT ?= results

# A failure anywhere in a pipe fails the recipe, and -o replaces a file only on success.
SHELL := bash
.SHELLFLAGS := -o pipefail -ec
.DELETE_ON_ERROR:
export OUTGROUP

.PHONY: all
all: $(OUT)/treelikeness.tsv $(OUT)/stats.tsv $(OUT)/tree.svg

$(OUT):
	mkdir -p $@

$(OUT)/distances.phy: $(ALIGNMENT) | $(OUT)
	seqdist -m $(MODEL) $< -o $@

# Real distances are never exactly additive, so the useful check is how far from it they are:
# a delta score is 0 for a tree, and a taxon far above the others may be a chimera.
$(OUT)/treelikeness.tsv: $(OUT)/distances.phy
	ultracheck --delta $< -o $@

# The tree of the alignment itself comes first, then one for each replicate.
$(OUT)/replicates.nwk: $(ALIGNMENT) | $(OUT)
	seqdist -m $(MODEL) --bootstrap $(REPLICATES) $< | nj -m bionj -o $@

$(OUT)/supported.nwk: $(OUT)/replicates.nwk
	treesupport $< -o $@

$(OUT)/rooted.nwk: $(OUT)/supported.nwk
	reroot $(if $(OUTGROUP),--outgroup "$$OUTGROUP",--midpoint) $< -o $@

# Rooting comes first, because a midpoint needs the lengths of the weak branches too.
$(OUT)/tree.nwk: $(OUT)/rooted.nwk $(NAMES)
	treeedit --collapse-support $(SUPPORT) $(if $(NAMES),--rename $(NAMES)) --ladderize $< -o $@

# How much of the tree was resolved, before and after.
$(OUT)/stats.tsv: $(OUT)/rooted.nwk $(OUT)/tree.nwk
	treeedit --stats $^ -o $@

$(OUT)/tree.svg: $(OUT)/tree.nwk
	treedraw $< -o $@
