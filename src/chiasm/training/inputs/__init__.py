"""From the paths that a user gives to the units that a model learns from."""
