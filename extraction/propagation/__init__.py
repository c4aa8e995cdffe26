"""A correction shows a mistake. The same mistake is then mended in the other records of its source."""
