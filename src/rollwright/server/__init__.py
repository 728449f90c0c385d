"""The HTTP routes and the playground. Needs the `server` extra."""

from rollwright.server.app import create_app

__all__ = ["create_app"]
