"""Runs draft hooks over what an agent has already said and done. It only ever reads."""
