"""The Prefect flows. Each reads as its pipeline.

A flow's return type is quoted: a process pool pickles the flow, and `State[...]` cannot be unpickled.
"""
