"""The web server. Routes are thin, and live in `pages` and `api`."""
