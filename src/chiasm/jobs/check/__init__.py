"""Checking finished translations: finding their units, and reporting their faults."""
