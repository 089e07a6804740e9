"""The `.ts` files of Qt Linguist."""
