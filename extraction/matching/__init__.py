"""Examples to partial labels; which lists are wanted; records to clusters to cliques."""
