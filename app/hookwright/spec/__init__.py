"""What a hook is: its fields, the dialects it arrives in, and its place in the author's text."""
