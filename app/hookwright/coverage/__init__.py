"""What a hook set's real hooks do to the catalogue's operations, which are only ever data."""
