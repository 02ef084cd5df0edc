"""Readers that turn a source's bytes into a Document."""
