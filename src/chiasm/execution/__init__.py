"""Running work: steps, threads, clusters, scratch space, budgets and progress."""
