"""The analyser of the model `hi`."""
