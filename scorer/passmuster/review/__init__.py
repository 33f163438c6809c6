"""The review sink and its page: keeping cases, marking them, and mending a policy by the marks."""
