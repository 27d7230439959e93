complete -c treedraw -s O -l output-format -d 'unicode, ascii or svg [default: by -o, or unicode]' -r -f -a "unicode\t''
ascii\t''
svg\t''"
complete -c treedraw -l layout -d 'rectangular (default), circular or unrooted' -r -f -a "rectangular\t''
circular\t''
unrooted\t''"
complete -c treedraw -l color -d 'Colour the tips by a column of a table' -r
complete -c treedraw -l heatmap -d 'Show a distance matrix beside the tips' -r -F
complete -c treedraw -s w -l width -d 'Columns of text, or SVG pixels from root to tips' -r
complete -c treedraw -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c treedraw -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c treedraw -l cladogram -d 'Ignore branch lengths and line the tips up'
complete -c treedraw -l no-supports -d 'Leave out supports and other inner labels'
complete -c treedraw -l overview -d 'Leave out all labels, and fit the SVG on a page'
complete -c treedraw -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c treedraw -s h -l help -d 'Print help (see more with \'--help\')'
complete -c treedraw -s V -l version -d 'Print version'
