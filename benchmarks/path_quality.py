"""What each rule for paths changes: impossible steps, stops at landmarks alone, and counting people."""

import numpy as np

import mapmaker
from benchmarks.harness import QUICK, data_folder, record
from mapmaker.atlas import routes
from mapmaker.places.paths import MAX_GAP_S, find_trips

TOP = 10


def measure(name: str, atlas: mapmaker.Atlas) -> None:
    photos, everything = atlas.photos, np.ones(len(atlas.photos), bool)
    trips = find_trips(photos, everything)
    steps = int(((np.diff(trips.person) == 0) & (np.diff(trips.seconds) <= MAX_GAP_S)).sum())
    flows = routes.flows(atlas, least=1)
    record(
        name,
        steps=steps,
        impossible=steps - int(trips.linked.sum()),
        top_flows_m=float(flows.metres[:TOP].median()),
        top_flows_m_all_stops=float(routes.flows(atlas, top=TOP, landmarks=0).metres.median()),
        most_trips_by_one=flows.trips[flows.photographers == 1].max(),
        most_photographers=flows.photographers.max(),
        crowd_recognised=find_trips(photos.replace(photographer=[None] * len(photos)), everything).is_crowd,
    )


if __name__ == "__main__":
    measure("simulated", mapmaker.sample(photos=5000) if QUICK else mapmaker.sample())
    for table in ("rome.csv", "melbourne-visits.csv.gz"):
        measure(table, mapmaker.load(data_folder() / "tables" / table))
