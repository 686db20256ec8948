"""A local stand-in for the agent API."""
