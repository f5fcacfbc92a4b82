"""Who speaks each utterance, and the links that follow from it."""
