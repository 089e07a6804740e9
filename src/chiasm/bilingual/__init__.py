"""Files that hold sources with their translations: PO, XLIFF, TMX, tables and glossaries."""
