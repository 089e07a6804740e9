"""Excel workbooks, as documents and as tables to fill (SpreadsheetML, ECMA-376)."""
