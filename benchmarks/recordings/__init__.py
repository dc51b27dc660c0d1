"""The jobs of speech.py."""
