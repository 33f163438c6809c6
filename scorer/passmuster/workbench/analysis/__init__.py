"""What runs say about a policy: thresholds, comparisons and savings."""
