"""The command line: one module to a command, each with a function named `command`."""
