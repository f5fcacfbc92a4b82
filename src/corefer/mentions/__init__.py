"""The second stage: candidates become mentions, with attributes."""
