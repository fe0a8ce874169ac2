"""Values turned into files and charts."""
