"""Photos' metadata from Wikimedia Commons and Flickr. Each service's module has `fetch_photos(area, budget)`."""

from typing import NamedTuple


class Service(NamedTuple):
    title: str
    endpoint: str  # MAPMAKER_<NAME>_URL overrides it
    requests_per_minute: int
    anonymous_per_minute: int  # with no contact in the User-Agent
    budget: int  # requests, by default


SERVICES = {
    "commons": Service("Wikimedia Commons", "https://commons.wikimedia.org/w/api.php", 200, 10, 600),
    "flickr": Service("Flickr", "https://api.flickr.com/services/rest/", 60, 60, 300),
}
LEAST_BUDGET = 4
FLICKR_KEY = "FLICKR_API_KEY"
