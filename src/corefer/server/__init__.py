"""`corefer serve`: records over HTTP. Needs the extra `server`."""
