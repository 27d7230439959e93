complete -c distclust -s t -l threshold -d 'Thresholds, none above the input\'s --max-dist' -r
complete -c distclust -s m -l linkage -d 'The distance between clusters' -r -f -a "upgma\t''
wpgma\t''
single\t''
complete\t''"
complete -c distclust -l previous -d 'Keep the cluster numbers of an earlier run' -r -F
complete -c distclust -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c distclust -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c distclust -l missing -d 'Take missing distances (NA) to be far'
complete -c distclust -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c distclust -s h -l help -d 'Print help (see more with \'--help\')'
complete -c distclust -s V -l version -d 'Print version'
