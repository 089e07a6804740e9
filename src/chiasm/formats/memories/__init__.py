"""Translation memories: TMX, XLIFF, PO, TSV and CSV."""
