"""Scores a feed against rows that the user has checked."""
