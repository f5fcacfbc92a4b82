"""The only home of a language's words and inflection: one folder for each."""
