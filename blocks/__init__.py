"""Prefect blocks: settings that can be edited in the UI."""
