"""Virtual micro:bits that run the boards' own source files, on a virtual clock."""
