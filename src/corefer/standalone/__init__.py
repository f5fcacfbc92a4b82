"""A follow-up question, made to stand alone with words of its conversation."""
