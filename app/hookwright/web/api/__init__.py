"""The JSON API. The server includes the `router` of every module here, under /api."""
