"""All that a program, the command line or the server may call. `chiasm` lists what is public.

Nothing is imported here, so that each command loads only the module that it needs.
"""
