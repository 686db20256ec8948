"""The code inside a worker process. It imports the standard library only, and little of that:
every megabyte here makes each fork slower."""
