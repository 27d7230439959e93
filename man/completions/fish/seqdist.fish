complete -c seqdist -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c seqdist -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c seqdist -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c seqdist -s m -l model -d 'count, p, jc69, tn93, lg and others; see --help' -r -f -a "count\t''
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
complete -c seqdist -l gamma -d 'Let rates vary among sites as a gamma distribution' -r
complete -c seqdist -l deletion -d 'Drop missing sites pairwise (default) or complete' -r -f -a "pairwise\t''
complete\t''"
complete -c seqdist -l ambiguous -d 'IUPAC codes: missing, overlap or heterozygous' -r -f -a "missing\t''
overlap\t''
heterozygous\t''"
complete -c seqdist -l max-missing -d 'Drop samples that lack more than this fraction' -r
complete -c seqdist -l min-overlap -d 'Pairs that share fewer sites are undefined' -r
complete -c seqdist -l type -d 'The data are dna, protein, alleles or binary' -r -f -a "dna\t''
rna\t''
protein\t''
alleles\t''
binary\t''"
complete -c seqdist -l dots -d 'A dot means a gap, or the same as the first sequence' -r -f -a "same\t''
gap\t''"
complete -c seqdist -l keep -d 'Keep only the taxa in FILE, one name a line' -r -F
complete -c seqdist -l drop -d 'Leave out the taxa in FILE' -r -F
complete -c seqdist -l variants -d 'The VCF records to use: snps (default) or all' -r -f -a "snps\t''
all\t''"
complete -c seqdist -l absent -d 'The genotype ./. is missing (default), or reference' -r -f -a "missing\t''
reference\t''"
complete -c seqdist -l block -d 'Replicates draw runs of N sites, for linked variants' -r
complete -c seqdist -l undefined -d 'Undefined pairs: error (default), na or a number' -r
complete -c seqdist -s b -l bootstrap -d 'Follow the result with N bootstrap replicates' -r
complete -c seqdist -l seed -d 'Seed of the replicates' -r
complete -c seqdist -l shard -d 'Write only part I of N of the output' -r
complete -c seqdist -l query -d 'Only the samples of FILE against the input' -r -F
complete -c seqdist -l max-dist -d 'List only the pairs at most D apart' -r
complete -c seqdist -l nearest -d 'List only the K nearest to each sample' -r
complete -c seqdist -s O -l output-format -d 'phylip (default), lower, tsv, csv, long or nexus' -r -f -a "phylip\t''
lower\t''
tsv\t''
csv\t''
long\t''
nexus\t''"
complete -c seqdist -l precision -d 'Print distances with N decimals' -r
complete -c seqdist -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c seqdist -l pool -d 'Read all input as one data set'
complete -c seqdist -l ignore-absent -l ignore-missing -d 'Skip listed names that the input lacks'
complete -c seqdist -l full-names -d 'A FASTA name is the whole header, not its first word'
complete -c seqdist -l transpose -d 'The table has a column for each sample'
complete -c seqdist -l keep-filtered -d 'Also use the VCF records that failed a filter'
complete -c seqdist -l mst -d 'List only the minimum spanning tree'
complete -c seqdist -s h -l help -d 'Print help (see more with \'--help\')'
complete -c seqdist -s V -l version -d 'Print version'
