complete -c treecompare -l metric -d 'For --all-pairs: rf, rf_normalised, weighted_rf or branch_score' -r -f -a "rf\t''
rf_normalised\t''
weighted_rf\t''
branch_score\t''"
complete -c treecompare -l matrix -d 'Measure each tree\'s fit to the distances in FILE' -r -F
complete -c treecompare -l precision -d 'Print distances with N decimals' -r
complete -c treecompare -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c treecompare -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c treecompare -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c treecompare -s O -l output-format -d 'phylip (default), lower, tsv, csv, long or nexus' -r -f -a "phylip\t''
lower\t''
tsv\t''
csv\t''
long\t''
nexus\t''"
complete -c treecompare -l rooted -d 'Compare clades, so that the place of the root counts'
complete -c treecompare -l shared -d 'Prune to the tips in common, which otherwise must match'
complete -c treecompare -l all-pairs -d 'Write the matrix of distances between all the trees'
complete -c treecompare -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c treecompare -s h -l help -d 'Print help (see more with \'--help\')'
complete -c treecompare -s V -l version -d 'Print version'
