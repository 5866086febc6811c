"""Notices a redesign, learns the pages again, and keeps each value in the column that it had.

watch.py doubts pages and counts what was lost. relearning.py decides what a held group of pages means.
succession.py hands the old columns to a new type: matching.py maps its fields onto them, and recovery.py
tethers the known values that the learner missed. profile.py is what a type keeps of all this.
"""
