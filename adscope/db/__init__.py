"""Tables, the engine and the migration runner."""
