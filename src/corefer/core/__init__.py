"""The values, checks and runtime that every stage shares."""
