"""Roll lines: what players type at the table."""
