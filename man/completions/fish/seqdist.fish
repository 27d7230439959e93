complete -c seqdist -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c seqdist -s j -l threads -d 'Threads to use [default: all available]' -r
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
lg\t''"
complete -c seqdist -l gamma -d 'Let rates vary among sites as a gamma distribution' -r
complete -c seqdist -l deletion -d 'Drop missing sites pairwise (default) or complete' -r -f -a "pairwise\t''
complete\t''"
complete -c seqdist -l ambiguous -d 'IUPAC codes are missing (default), or match on overlap' -r -f -a "missing\t''
overlap\t''"
complete -c seqdist -l max-missing -d 'Drop samples that lack more than this fraction' -r
complete -c seqdist -l min-overlap -d 'Pairs that share fewer sites are undefined' -r
complete -c seqdist -l type -d 'The data are dna, protein or alleles' -r -f -a "dna\t''
rna\t''
protein\t''
alleles\t''"
complete -c seqdist -l dots -d 'A dot means a gap, or the same as the first sequence' -r -f -a "same\t''
gap\t''"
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
complete -c seqdist -s h -l help -d 'Print help (see more with \'--help\')'
complete -c seqdist -s V -l version -d 'Print version'
