"""The native engine: forks of a warm Python, confined by Landlock and seccomp. Linux only."""
