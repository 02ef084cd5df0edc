"""Assay: reports on model releases and papers, with every figure checked against its source."""
