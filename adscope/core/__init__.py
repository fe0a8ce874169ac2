"""Pure computation: no database, file or network."""
