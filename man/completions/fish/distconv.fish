complete -c distconv -s O -l output-format -d 'phylip (default), lower, tsv, csv, long or nexus' -r -f -a "phylip\t''
lower\t''
tsv\t''
csv\t''
long\t''
nexus\t''"
complete -c distconv -l precision -d 'Print distances with N decimals' -r
complete -c distconv -l keep -d 'Keep only the taxa in FILE, one name a line' -r -F
complete -c distconv -l drop -d 'Leave out the taxa in FILE' -r -F
complete -c distconv -l order -d 'Order the taxa as the tips of TREE' -r -F
complete -c distconv -l farris -d 'Make an additive matrix ultrametric' -r
complete -c distconv -l similarity -d 'Read similarities x, such as ANI, as MAX - x' -r
complete -c distconv -l symmetrize -d 'Join a pair\'s several values: mean, min or max' -r -f -a "mean\t''
min\t''
max\t''"
complete -c distconv -l column -d 'Take a list\'s distances from the column NAME' -r
complete -c distconv -l names -d 'Name the rows of a matrix of bare numbers' -r -F
complete -c distconv -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c distconv -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c distconv -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c distconv -l ignore-absent -l ignore-missing -d 'Skip listed names that the input lacks'
complete -c distconv -l sort -d 'Order the taxa by name'
complete -c distconv -l mst -d 'List only the minimum spanning tree'
complete -c distconv -l missing -d 'Accept missing distances, and write them as NA'
complete -c distconv -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c distconv -s h -l help -d 'Print help (see more with \'--help\')'
complete -c distconv -s V -l version -d 'Print version'
