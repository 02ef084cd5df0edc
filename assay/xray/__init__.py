"""X-Ray: a paper or a topic, explained the way it was worked out."""
