"""The library's pages. They have a port of their own, so that no page shares an origin with Prefect's API."""
