"""From an engine's reply to a draft that is taken whole: screening, mending, styling, weighing."""
