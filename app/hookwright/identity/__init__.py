"""Who is asking, and in what role: sign-in, sessions and API tokens."""
