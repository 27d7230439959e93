complete -c counttrees -l kind -d 'binary, multifurcating, ranked or shapes' -r -f -a "binary\t''
multifurcating\t''
ranked\t''
shapes\t''"
complete -c counttrees -l random -d 'Write K trees, each drawn uniformly from those of --list' -r
complete -c counttrees -l seed -d 'Seed for --random' -r
complete -c counttrees -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c counttrees -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c counttrees -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c counttrees -l rooted -d 'Only rooted trees; counts are then bare numbers'
complete -c counttrees -l unrooted -d 'Only unrooted trees; counts are then bare numbers'
complete -c counttrees -l approx -d 'Print five digits, as 8.2008e21, at once for any N'
complete -c counttrees -l list -d 'Write every tree, unrooted unless --rooted'
complete -c counttrees -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c counttrees -s h -l help -d 'Print help (see more with \'--help\')'
complete -c counttrees -s V -l version -d 'Print version'
