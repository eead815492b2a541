"""schemathesis against the API of a `lastro serve` that holds real records."""
