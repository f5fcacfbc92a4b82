"""Training the head that tells who speaks a quotation."""
