"""Plans a push, writes it, reads it back, and notices when it drifts."""
