"""Compiled kernels, their data structures, threads, progress and errors."""
