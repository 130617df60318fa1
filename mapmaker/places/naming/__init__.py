"""Naming places from their photos' tags and titles, and from the gazetteer."""

from mapmaker.places.naming.background import TermCounts, count_terms
from mapmaker.places.naming.names import Names, name_places
from mapmaker.places.naming.tags import find_tag, tag_scores

__all__ = ["Names", "TermCounts", "count_terms", "find_tag", "name_places", "tag_scores"]
