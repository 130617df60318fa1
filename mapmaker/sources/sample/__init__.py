"""A simulated collection of photos at real landmarks, with the truth that was planted in it."""

from mapmaker.sources.sample.simulation import Sample, Truth, simulate

__all__ = ["Sample", "Truth", "simulate"]
