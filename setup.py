"""Only for `scrapyd-deploy`, which builds an egg with this file. pyproject.toml describes the package."""

from setuptools import setup

setup()
