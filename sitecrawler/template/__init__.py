"""Learns a site's page types and start delimiters, and applies them."""

from sitecrawler.template.model import ModelError, SiteModel
from sitecrawler.template.options import Options
from sitecrawler.template.sampling import Sampler

__all__ = ["ModelError", "Options", "Sampler", "SiteModel"]
