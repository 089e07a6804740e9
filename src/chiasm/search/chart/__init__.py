"""The hierarchical decoder: CKY with cube pruning."""
