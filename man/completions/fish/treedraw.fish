complete -c treedraw -s O -l output-format -d 'unicode, ascii, svg or html [default: by -o, or unicode]' -r -f -a "unicode\t''
ascii\t''
svg\t''
html\t''"
complete -c treedraw -l layout -d 'rectangular (default), circular, unrooted or network' -r -f -a "rectangular\t''
circular\t''
unrooted\t''
network\t''"
complete -c treedraw -l min-support -d 'Show only the supports of X or more' -r
complete -c treedraw -l color -d 'Colour by a column of a table; repeat for more strips or rings' -r
complete -c treedraw -l unordered -d 'Colour this column\'s numbers or dates as unrelated groups' -r
complete -c treedraw -l palette -d 'Your own colour for each value' -r -F
complete -c treedraw -l label -d 'Write columns of a table after the names' -r
complete -c treedraw -l hover -d 'Show further columns under the pointer in HTML [default: all]' -r
complete -c treedraw -l title -d 'Write TEXT above the picture' -r
complete -c treedraw -l heatmap -d 'Show a distance matrix beside the tips' -r -F
complete -c treedraw -s w -l width -d 'Columns of text, or SVG pixels from root to tips' -r
complete -c treedraw -l column -d 'Take a list\'s distances from the column NAME' -r
complete -c treedraw -l names -d 'Name the rows of a matrix of bare numbers' -r -F
complete -c treedraw -s o -l output -d 'Write to FILE, replacing it only on success' -r -F
complete -c treedraw -s j -l threads -d 'Threads to use [default: all available]' -r
complete -c treedraw -l memory -d 'Take SIZE of memory to be available, such as 64G [default: what the system says]' -r
complete -c treedraw -l cladogram -d 'Ignore branch lengths and line the tips up'
complete -c treedraw -l no-supports -d 'Leave out supports and inner labels, or a network\'s distances'
complete -c treedraw -l no-names -d 'Leave out the names of tips, but keep the supports that fit'
complete -c treedraw -l overview -d 'Leave out names and supports, and fit the SVG on a page'
complete -c treedraw -l all-names -d 'Name every tip in SVG, however many there are'
complete -c treedraw -s q -l quiet -d 'Show no warnings and no progress bar'
complete -c treedraw -s h -l help -d 'Print help (see more with \'--help\')'
complete -c treedraw -s V -l version -d 'Print version'
