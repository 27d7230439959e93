complete -c treeedit -l clade -d 'Keep only the smallest clade that holds these tips' -r
complete -c treeedit -l keep -d 'Keep only the taxa in FILE, one name a line' -r -F
complete -c treeedit -l drop -d 'Leave out the taxa in FILE' -r -F
complete -c treeedit -l collapse-support -d 'Remove the branches with a support below X' -r
complete -c treeedit -l collapse-length -d 'Remove the inner branches of length X or less' -r
complete -c treeedit -l scale -d 'Multiply the lengths by F' -r
complete -c treeedit -l strip -d 'Remove lengths, supports, comments or node-names' -r -f -a "lengths\t''
supports\t''
comments\t''
node-names\t''"
complete -c treeedit -l rename -d 'Give the tips the names in a table' -r
complete -c treeedit -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c treeedit -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c treeedit -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c treeedit -l ladderize -d 'Write the smaller clades of each node first'
complete -c treeedit -l list -d 'Print the tips, one a line, instead of the tree'
complete -c treeedit -l stats -d 'Print a row of measures instead of each tree'
complete -c treeedit -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c treeedit -l ignore-missing -d 'Skip listed names that the input lacks'
complete -c treeedit -s h -l help -d 'Print help (see more with \'--help\')'
complete -c treeedit -s V -l version -d 'Print version'
