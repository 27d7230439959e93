complete -c seqtree -l tree -d 'Add the samples that the tree in FILE lacks' -r -F
complete -c seqtree -s m -l model -d 'count, p, jc69, tn93, lg and others; see --help' -r -f -a "count\t''
p\t''
jc69\t''
k2p\t''
f81\t''
t92\t''
f84\t''
tn93\t''
logdet\t''
paralinear\t''
poisson\t''
kimura\t''
jtt\t''
wag\t''
lg\t''
jaccard\t''"
complete -c seqtree -l gamma -d 'Let rates vary among sites as a gamma distribution' -r
complete -c seqtree -l deletion -d 'Drop missing sites pairwise (default) or complete' -r -f -a "pairwise\t''
complete\t''"
complete -c seqtree -l ambiguous -d 'IUPAC codes: missing, overlap or heterozygous' -r -f -a "missing\t''
overlap\t''
heterozygous\t''"
complete -c seqtree -l max-missing -d 'Drop samples that lack more than this fraction' -r
complete -c seqtree -l min-overlap -d 'Pairs that share fewer sites are undefined' -r
complete -c seqtree -l type -d 'The data are dna, protein, alleles or binary' -r -f -a "dna\t''
rna\t''
protein\t''
alleles\t''
binary\t''"
complete -c seqtree -l dots -d 'A dot means a gap, or the same as the first sequence' -r -f -a "same\t''
gap\t''"
complete -c seqtree -l keep -d 'Keep only the taxa in FILE, one name a line' -r -F
complete -c seqtree -l drop -d 'Leave out the taxa in FILE' -r -F
complete -c seqtree -l variants -d 'The VCF records to use: snps (default) or all' -r -f -a "snps\t''
all\t''"
complete -c seqtree -l absent -d 'The genotype ./. is missing (default), or reference' -r -f -a "missing\t''
reference\t''"
complete -c seqtree -l block -d 'Replicates draw runs of N sites, for linked variants' -r
complete -c seqtree -s b -l bootstrap -d 'Follow the result with N bootstrap replicates' -r
complete -c seqtree -l seed -d 'Seed of the replicates' -r
complete -c seqtree -l shard -d 'Write only part I of N of the output' -r
complete -c seqtree -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c seqtree -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c seqtree -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c seqtree -l refine -d 'With --tree: rearrange it, and fit its lengths again'
complete -c seqtree -l no-polish -d 'Use distances alone, with no likelihood step'
complete -c seqtree -l support -d 'Label each inner branch with a local support in percent'
complete -c seqtree -l pool -d 'Read all input as one data set'
complete -c seqtree -l ignore-absent -l ignore-missing -d 'Skip listed names that the input lacks'
complete -c seqtree -l full-names -d 'A FASTA name is the whole header, not its first word'
complete -c seqtree -l transpose -d 'The table has a column for each sample'
complete -c seqtree -l keep-filtered -d 'Also use the VCF records that failed a filter'
complete -c seqtree -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c seqtree -s h -l help -d 'Print help (see more with \'--help\')'
complete -c seqtree -s V -l version -d 'Print version'
