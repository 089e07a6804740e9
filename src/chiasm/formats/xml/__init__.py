"""What the formats in XML share."""
