"""The first stage: text to words, sentences, tags, trees and mention candidates."""
