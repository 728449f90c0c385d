"""From a syntax tree to the typed IR: names, types, bounds, and everything that can be refused on save."""
