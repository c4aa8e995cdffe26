"""Record linkage before training: records to clusters to cliques."""
