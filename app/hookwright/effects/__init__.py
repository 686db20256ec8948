"""What a tool call would do: read, change, destroy, reveal, or unknown.

The modules that `joining.py` lists are joined into one file that runs on the service. They use the
standard library alone, share one namespace, and keep imports and work at load time small.
"""

from hookwright.effects.classifier import classify_call

__all__ = ["classify_call"]
