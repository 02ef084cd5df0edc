"""Thin Prefect tasks, by stage. They take ids; the store holds the data."""
