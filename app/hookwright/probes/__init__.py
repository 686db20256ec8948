"""Looks for holes in hooks by running them. Every command made up here is data, and never runs."""
