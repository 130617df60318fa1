"""The regional views of the talk."""

from mapmaker.geo import Box

REGIONS = {
    "North America": Box(-128, 15, -60, 53),
    "South America": Box(-84, -55, -33, 13),
    "Europe": Box(-12, 35, 33, 62),
    "UK and Ireland": Box(-11, 49.7, 2.5, 59),
    "Southeast Asia": Box(92, -11, 130, 24),
}
