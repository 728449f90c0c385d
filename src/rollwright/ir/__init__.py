"""The typed nodes that formulas compile to, and the one meaning of each operator and modifier."""
