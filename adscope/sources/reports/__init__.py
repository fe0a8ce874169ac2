"""Reading the files that brokers let people download. `reader.read_report` is the way in."""
