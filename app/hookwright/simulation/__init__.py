"""The turn loop, and who plays the agent and the judge in it."""
