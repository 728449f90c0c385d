"""A check is a roll and a way to read it: a reader, `compare`, and rule cards."""
