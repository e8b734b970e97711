"""The rmdd command."""
