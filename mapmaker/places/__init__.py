"""Finding, ranking and naming places."""
