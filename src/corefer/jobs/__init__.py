"""Resolving many records: in order, in parallel, and so that a killed run can go on."""
