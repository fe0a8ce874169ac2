"""Relevance models. `base.Model` is all that the rest of the product knows of them."""
