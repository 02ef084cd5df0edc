"""Math on small numbers: a model gives inputs and steps, and code computes and typesets all that is shown."""
