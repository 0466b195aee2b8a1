"""Tenon's version, which frontend/python/tenon/__init__.py states too."""

VERSION = "0.1.0"
