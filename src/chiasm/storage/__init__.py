"""Array files, manifests, checksums and staged writes. Nothing here knows of translation."""
