"""Retrieval: the clusters, and how each is read into a brief."""
