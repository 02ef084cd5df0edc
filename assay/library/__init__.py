"""What spans reports: the catalogue, the ledger of scores, comparisons, questions and the digest."""
