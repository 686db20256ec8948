"""One gate over lint, suites and probes: what `hookwright check` and reviews run."""
