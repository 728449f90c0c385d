"""Rules systems: a game as data, its characters' sheets, and its checks."""
