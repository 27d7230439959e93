complete -c distclust -s t -l threshold -d 'Thresholds; T=COLUMN names T\'s column in --previous' -r
complete -c distclust -s m -l linkage -d 'The distance between clusters' -r -f -a "upgma\t''
wpgma\t''
single\t''
complete\t''"
complete -c distclust -l previous -d 'Keep the cluster names of an earlier run' -r -F
complete -c distclust -l report -d 'Write what became of each cluster to FILE' -r -F
complete -c distclust -l metadata -d 'Sum up the columns of TABLE in the report' -r -F
complete -c distclust -l column -d 'Take a list\'s distances from the column NAME' -r
complete -c distclust -l names -d 'Name the rows of a matrix of bare numbers' -r -F
complete -c distclust -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c distclust -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c distclust -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c distclust -l missing -d 'Take missing distances (NA) to be far'
complete -c distclust -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c distclust -s h -l help -d 'Print help (see more with \'--help\')'
complete -c distclust -s V -l version -d 'Print version'
