"""Text in, result out: prepare, search, restore."""
