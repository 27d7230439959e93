complete -c nj -s m -l method -d 'How to build the tree' -r -f -a "nj\t'Exact neighbour joining'
bionj\t'Weights distances by their variance; better when they are long'
bme\t'Balanced minimum evolution: improves the nj tree by NNI and SPR moves'"
complete -c nj -l negative -d 'What to do with negative branch lengths' -r -f -a "keep\t'Write them as computed'
zero\t'Write 0, and shorten the sister branch as much'"
complete -c nj -l column -d 'Take a list\'s distances from the column NAME' -r
complete -c nj -l names -d 'Name the rows of a matrix of bare numbers' -r -F
complete -c nj -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c nj -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c nj -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c nj -l missing -d 'Accept NA cells and absent pairs (NJ*, BIONJ*)'
complete -c nj -l collapse -d 'Turn inner branches of length zero into polytomies'
complete -c nj -l compact -d 'Hold 4 bytes a pair instead of 8'
complete -c nj -l trace -d 'Show each step on standard error, as a textbook does'
complete -c nj -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c nj -s h -l help -d 'Print help (see more with \'--help\')'
complete -c nj -s V -l version -d 'Print version'
