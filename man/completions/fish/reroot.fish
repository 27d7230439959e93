complete -c reroot -s g -l outgroup -d 'Root halfway along the branch to these tips' -r
complete -c reroot -l outgroup-file -d 'As --outgroup, with one name a line in FILE' -r -F
complete -c reroot -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c reroot -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c reroot -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c reroot -l midpoint -d 'Root halfway along the longest path (default)'
complete -c reroot -l minvar -d 'Root where the tips\' depths vary least'
complete -c reroot -l mad -d 'Root by minimal ancestor deviation'
complete -c reroot -l unroot -d 'Remove a two-way root'
complete -c reroot -l all -d 'Write one tree for each branch, rooted halfway along it'
complete -c reroot -l ignore-missing -d 'Skip outgroup names that a tree lacks'
complete -c reroot -l drop-outgroup -d 'Remove the outgroup after rooting'
complete -c reroot -l ladderize -d 'Write the smaller clades of each node first'
complete -c reroot -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c reroot -s h -l help -d 'Print help (see more with \'--help\')'
complete -c reroot -s V -l version -d 'Print version'
