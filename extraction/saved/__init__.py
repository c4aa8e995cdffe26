"""What a run has learned of each site, kept as plain data and applied to more pages with no training."""
