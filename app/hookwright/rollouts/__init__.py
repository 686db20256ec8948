"""The server's side of deploying: stored plans, their reviews and runs, and the fleet."""
