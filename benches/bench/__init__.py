"""Times the tools beside their peers. Run it with `make bench`."""
