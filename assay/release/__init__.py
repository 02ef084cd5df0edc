"""Release research: lineage, configs, sizing, clusters, notes and the report."""
