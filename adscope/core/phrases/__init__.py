"""Finding phrases of relevance and of non-relevance."""
