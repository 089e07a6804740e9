"""Files that hold one language's strings under keys: JSON, YAML, properties and Android's."""
