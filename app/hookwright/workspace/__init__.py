"""What a server keeps. Each table is declared in the module of its subject.

A function that changes something commits it, together with its audit event.
"""
