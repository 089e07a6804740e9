"""Counting the words of a job by their matches, for a quote."""
