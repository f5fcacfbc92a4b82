"""Training of the head that makes a follow-up question stand alone."""
