"""Measure the product on labelled data."""
