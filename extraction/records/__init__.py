"""A page's candidate lists, the choice among them, and the slots of the chosen records."""
