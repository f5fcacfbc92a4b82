"""What each bundled model is built from."""
