"""Measurements against real gunicorn and Redis on loopback. See docs/performance.md."""
