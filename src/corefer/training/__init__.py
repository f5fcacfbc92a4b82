"""Training of the neural models. Inference never imports this package."""
