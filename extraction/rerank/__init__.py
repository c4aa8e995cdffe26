"""Candidate values from slots and CRFs, each given one calibrated probability."""
