"""Trains the shield's two small networks: the association, and the prospects of `explore`."""
