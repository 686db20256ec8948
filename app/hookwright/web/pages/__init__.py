"""Pages, one module each. The server includes the `router` of every module here."""
