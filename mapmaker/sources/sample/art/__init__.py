"""The sample's pictures: travel posters of landmarks, drawn by code when they are asked for."""
