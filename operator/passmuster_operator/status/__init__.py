"""What the operator reports: statuses, Events and each team's report."""
