class AdScopeError(Exception):
    """An expected failure. Its message is plain text that tells the user what to do next."""
