"""Records as CSV, JSON, JSON Lines and XML files."""
