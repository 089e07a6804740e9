"""Training, as a list of named steps."""
