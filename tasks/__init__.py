"""Thin Prefect tasks, by stage. They take ids; the store holds the data."""

SELDOM = (50_000, 20, 100)  # a run makes millions of objects and little garbage; collecting took a quarter of the PDF
