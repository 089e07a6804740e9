"""What people do with files. Each job is a function over units, and works for every format."""
