"""Hookwright: write, prove and ship hooks for Azure SRE Agent."""
