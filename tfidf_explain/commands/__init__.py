"""The reasoning of each command, in a folder each. They return frozen results and print nothing."""
