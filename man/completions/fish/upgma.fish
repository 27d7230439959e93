complete -c upgma -s m -l linkage -d 'The distance between clusters' -r -f -a "upgma\t''
wpgma\t''
single\t''
complete\t''"
complete -c upgma -l farris -d 'Find the unrooted tree of an additive matrix' -r
complete -c upgma -l column -d 'Take a list\'s distances from the column NAME' -r
complete -c upgma -l names -d 'Name the rows of a matrix of bare numbers' -r -F
complete -c upgma -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c upgma -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c upgma -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c upgma -l compact -d 'Hold 4 bytes a pair instead of 8'
complete -c upgma -l trace -d 'Show each step on standard error, for up to 100 taxa'
complete -c upgma -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c upgma -s h -l help -d 'Print help (see more with \'--help\')'
complete -c upgma -s V -l version -d 'Print version'
