"""Values turned into Block Kit, with no I/O."""
