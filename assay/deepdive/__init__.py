"""The deep dive: what a paper's code does that the paper does not say."""
