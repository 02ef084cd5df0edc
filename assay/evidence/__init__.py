"""Evidence, scores, claims and the code that checks them."""
