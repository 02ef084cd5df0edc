"""The Prefect flows. Each reads as its pipeline."""
