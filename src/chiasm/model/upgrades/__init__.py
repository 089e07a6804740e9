"""All that serves the model folders of earlier releases."""
