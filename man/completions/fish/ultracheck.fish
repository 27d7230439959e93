complete -c ultracheck -s t -l tolerance -d 'Forgive an excess of up to T [default: the file\'s rounding]' -r
complete -c ultracheck -l quartets -d 'With --delta, quartets to sample for each taxon' -r
complete -c ultracheck -l seed -d 'With --delta, the seed of the sample' -r
complete -c ultracheck -s O -l output-format -d 'Output format' -r -f -a "tsv\t''
json\t''"
complete -c ultracheck -l column -d 'Take a list\'s distances from the column NAME' -r
complete -c ultracheck -l names -d 'Name the rows of a matrix of bare numbers' -r -F
complete -c ultracheck -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c ultracheck -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c ultracheck -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c ultracheck -s a -l additive -d 'Test the four-point condition instead'
complete -c ultracheck -l pass -d 'Copy the input to the output, only if all of it holds'
complete -c ultracheck -l delta -d 'Print delta scores, from 0 for a tree to 1'
complete -c ultracheck -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c ultracheck -s h -l help -d 'Print help (see more with \'--help\')'
complete -c ultracheck -s V -l version -d 'Print version'
