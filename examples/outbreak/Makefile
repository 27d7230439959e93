# A surveillance lab's week: samples -> spanning tree -> named clusters, a report and a network.
#
#     make SAMPLES='archive.tsv this-week.tsv' METADATA=meta.csv THRESHOLDS=4,7,14 \
#          PREVIOUS=week-13/clusters.tsv OUT=week-14
#
# SAMPLES are aligned genomes or allele profiles. PREVIOUS is the clusters.tsv of the week before;
# in the first week it is empty, or the lab's own table with THRESHOLDS=7=ITS_COLUMN. As always
# with make, paths hold no blanks. After changing a setting, use another OUT or `make -B`.

SAMPLES ?= ../data/outbreak.fasta
METADATA ?= ../data/metadata.tsv
PREVIOUS ?= last-week.tsv
THRESHOLDS ?= 2,5
COLOR ?= country
OUT ?= results

# -o and --report replace a file only on success.
.DELETE_ON_ERROR:

.PHONY: all
all: $(OUT)/report.tsv $(OUT)/network.svg

$(OUT):
	mkdir -p $@

$(OUT)/mst.tsv: $(SAMPLES) | $(OUT)
	seqdist -m count --pool --mst $(SAMPLES) -o $@

# This also writes clusters.tsv.
$(OUT)/report.tsv: $(OUT)/mst.tsv $(METADATA) $(PREVIOUS)
	distclust -t $(THRESHOLDS) $(if $(PREVIOUS),--previous $(PREVIOUS)) --metadata $(METADATA) \
	    --report $@ $< -o $(OUT)/clusters.tsv

$(OUT)/network.svg: $(OUT)/mst.tsv $(METADATA)
	treedraw --layout network --color $(METADATA):$(COLOR) $< -o $@
