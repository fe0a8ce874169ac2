"""Where the snippets for keyword generation come from."""
