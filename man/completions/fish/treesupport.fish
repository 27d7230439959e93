complete -c treesupport -l tree -d 'Take the reference from FILE; all input trees are then replicates' -r -F
complete -c treesupport -l consensus -d 'Write a consensus: strict, majority, greedy or 50 to 100' -r
complete -c treesupport -l zero -d 'Count branches up to LENGTH as having length 0' -r
complete -c treesupport -l precision -d 'Round supports to N decimals' -r
complete -c treesupport -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c treesupport -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c treesupport -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c treesupport -l tbe -d 'Give transfer supports, which suit large trees'
complete -c treesupport -l rooted -d 'Count clades, so that the place of the root matters'
complete -c treesupport -l ladderize -d 'Write the smaller clades of each node first'
complete -c treesupport -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c treesupport -s h -l help -d 'Print help (see more with \'--help\')'
complete -c treesupport -s V -l version -d 'Print version'
