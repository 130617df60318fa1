"""From files to photos: sidecars applied, RAW files paired with their JPEGs, and identical copies merged."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from mapmaker.report import Report
from mapmaker.sources.folders import fields, flickr_export, takeout
from mapmaker.sources.folders.albums import album_name, folder_album
from mapmaker.sources.folders.fields import Fields
from mapmaker.sources.folders.listing import Entry, split_suffix
from mapmaker.sources.folders.scanning import Scanner

Item = TypeVar("Item")


@dataclass(slots=True)
class Found:
    """A file, the source that it was found under, and what is known of the photo in it."""

    entry: Entry
    root: str
    report: Report
    fields: Fields


def assemble(files: list[Found], scanner: Scanner) -> list[Found]:
    """One `Found` a photo. Whatever else there was is counted in its report."""
    kinds = _grouped(files, lambda file: file.entry.kind)
    images = kinds["picture"] + kinds["raw"]
    copies = _identical(images, scanner)  # before sidecars make identical files differ
    _add_xmp_sidecars(images, kinds["xmp"])
    _add_takeout_sidecars(images, kinds["json"], kinds["video"])
    without_images = _add_flickr_records(images, kinds["json"], kinds["video"])
    for video in kinds["video"]:
        video.report.skipped["videos"] += 1
    photos = []
    for photo in _merge_pairs([_merged(group, "copies of the same file") for group in copies]):
        if reason := takeout.reason_to_hide(photo.fields):
            photo.report.skipped[reason] += 1
        else:
            photos.append(photo)
    return photos + without_images


def _grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Hashable, list[Item]]:
    groups: dict[Hashable, list[Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def _identical(images: list[Found], scanner: Scanner) -> list[list[Found]]:
    """Identical files have the same size and the same metadata, so only those are hashed."""
    alike = [
        image.entry
        for same_size in _grouped(images, lambda image: image.entry.size).values()
        if len(same_size) > 1
        for group in _grouped(same_size, lambda image: json.dumps(image.fields, sort_keys=True)).values()
        if len(group) > 1
        for image in group
    ]
    digests = scanner.digests(alike)
    return list(_grouped(images, lambda image: digests.get(image.entry.ref, image.entry.ref)).values())


def _merged(group: list[Found], reason: str) -> Found:
    """The first, with the gaps in what it knows filled by the others. A copy that has a sidecar knows best."""
    kept, *others = group
    if others:
        best, *rest = sorted((found.fields for found in group), key=lambda said: "sidecar" not in said)
        gaps = fields.layered(*reversed(rest))
        kept.fields = takeout.with_sidecar(gaps, best) if "takeout" in best else gaps | best
    for other in others:
        other.report.skipped[reason] += 1
    return kept


def _merge_pairs(images: list[Found]) -> list[Found]:
    """A RAW file joins the picture of the same name that lies beside it, or that was taken in the same second."""
    if all(image.entry.kind != "raw" for image in images):
        return images
    photos = []
    for group in _grouped(images, lambda image: split_suffix(image.entry.name)[0].lower()).values():
        pictures = [image for image in group if image.entry.kind != "raw"]
        by_folder = {picture.entry.folder: picture for picture in reversed(pictures)}
        by_time = {picture.fields["taken"]: picture for picture in reversed(pictures) if "taken" in picture.fields}
        photos += pictures
        for raw in (image for image in group if image.entry.kind == "raw"):
            if partner := by_folder.get(raw.entry.folder) or by_time.get(raw.fields.get("taken")):
                _merged([partner, raw], "RAW files of a RAW+JPEG pair")
            else:
                photos.append(raw)
    return photos


def _add_xmp_sidecars(images: list[Found], sidecars: list[Found]) -> None:
    by_name = {(sidecar.entry.folder, sidecar.entry.name[:-4].lower()): sidecar for sidecar in sidecars}
    for image in images if by_name else ():
        for name in (split_suffix(image.entry.name)[0], image.entry.name):
            if sidecar := by_name.get((image.entry.folder, name.lower())):
                image.fields = fields.layered(image.fields, sidecar.fields, {"sidecar": True})


def _add_takeout_sidecars(images: list[Found], records: list[Found], videos: list[Found]) -> None:
    """Also names each image's album, since Takeout knows it better than the folder does."""
    sidecars = takeout.Sidecars([file.entry for file in records], {file.entry.ref: file.fields for file in records})
    used = {sidecars.find(video.entry) for video in videos}
    for image in images:
        if sidecar := sidecars.find(image.entry):
            image.fields = takeout.with_sidecar(image.fields, sidecars.fields_of(sidecar)) | {"sidecar": True}
            image.report.format = "Google Takeout"
            used.add(sidecar)
        title = sidecars.album(image.entry)
        album = folder_album(image.entry.folder, image.root) if title is None else album_name(title)
        outside = not sidecars.in_titled_album(image.entry)
        image.fields = image.fields | fields.known(album=album, outside_albums=outside or None)
    for record in records:
        if "takeout" in record.fields and record.entry not in used:
            record.report.skipped["Takeout sidecars with no photo (is a part missing?)"] += 1


def _add_flickr_records(images: list[Found], records: list[Found], videos: list[Found]) -> list[Found]:
    """Returns the records that have no downloaded file: they are photos too, with their image on the web."""
    by_id: dict[str, Found] = {}
    for record in records:
        if "flickr" in record.fields:
            record.report.format = "Flickr account export"
            album = next(filter(None, map(album_name, record.fields.get("albums", ()))), None)
            record.fields = record.fields | fields.known(album=album)
            if by_id.setdefault(record.fields["flickr"], record) is not record:
                record.report.skipped["repeated ids"] += 1
    left = dict(by_id)
    for file in images + videos if by_id else ():
        if match := left.pop(flickr_export.id_in_name(file.entry.name, by_id), None):
            file.fields = fields.layered(file.fields, match.fields, {"sidecar": True})
            file.report.format = match.report.format
    return list(left.values())
