complete -c treesupport -l tree -d 'Take the reference from FILE; all input trees are then replicates' -r -F
complete -c treesupport -l consensus -d 'Write the strict, majority or greedy consensus of all the trees' -r -f -a "strict\t''
majority\t''
greedy\t''"
complete -c treesupport -l zero -d 'Count branches up to LENGTH as having length 0' -r
complete -c treesupport -l precision -d 'Round supports to N decimals' -r
complete -c treesupport -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c treesupport -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c treesupport -l tbe -d 'Give transfer supports, which suit large trees'
complete -c treesupport -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c treesupport -s h -l help -d 'Print help (see more with \'--help\')'
complete -c treesupport -s V -l version -d 'Print version'
