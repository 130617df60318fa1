"""The term kernels against plain Python."""

import random
from collections import defaultdict

import numpy as np
import pytest

from mapmaker.photos import Photos
from mapmaker.places import naming
from mapmaker.places.members import Members
from mapmaker.places.naming import background
from mapmaker.places.naming.tally import sample_places
from mapmaker.places.naming.terms import SPARE_BITS, TermReader, term_keys
from mapmaker.sources.folding import fold


def phrases(title):
    reader = TermReader(Photos({"title": [title]}))
    uses = reader.read(np.array([0]))
    texts = reader.texts(uses.spans)
    assert (term_keys(texts) & ~SPARE_BITS == uses.keys).all()
    return set(texts)


def tagged_crowd(seed, size=600):
    rng = random.Random(seed)
    words = [
        "Brücke",
        "brucke",
        "Old Town",
        "oldtown",
        "東京",
        "geo:lat=1",
        "🌉",
        "🗼",
        *(f"tag{n}" for n in range(40)),
    ]
    tags = [rng.choices(words, np.geomspace(9, 0.2, len(words)), k=rng.randrange(5)) for _ in range(size)]
    voters = np.array([int(rng.random() ** 2 * 90) for _ in range(size)], np.int32)
    place = np.array([rng.randrange(4) for _ in range(size)], np.int32)
    return Photos({"lat": place * 1.0, "lon": place * 0.0, "tags": tags}), tags, voters, place


def users_by_tag(tags, voters, rows):
    users = defaultdict(set)
    for row in rows:
        for tag in tags[row]:
            users[fold(tag) or tag].add(voters[row])
    return users


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Piazza di Spagna", "piazzadispagna"),
        ("Łódź", "lodz"),
        ("Prager Straße", "PRAGERSTRASSE"),
        ("Halemaʻumaʻu", "halemaumau"),
        ("Cafe\u0301", "Café"),
        ("Красная площадь", "краснаяплощадь"),
        ("Ακρόπολις", "ΑΚΡΟΠΟΛΙΣ"),
        ("Ｔｏｋｙｏ", "tokyo"),
    ],
)
def test_spellings_of_one_name_are_one_term(one, other):
    assert fold(one) == fold(other)
    assert len(set(term_keys([one, other]))) == 1


def test_texts_share_a_key_only_if_they_fold_alike():
    rng = random.Random(0)
    texts = ["".join(rng.choices("aAáb 1-'ßsсС東京กีa", k=rng.randrange(1, 5))) for _ in range(3000)]
    pairs = {(fold(text), key) for text, key in zip(texts, term_keys(texts) & ~SPARE_BITS, strict=True) if fold(text)}
    assert len(pairs) == len(dict(pairs)) == len({key for _, key in pairs})


def test_phrases_stop_at_punctuation_captions_and_file_names():
    assert phrases("View of Piazza di Spagna, Rome (IMG_2041.jpg)") == {"Piazza", "Spagna", "Piazza di Spagna", "Rome"}
    assert "St. Peter's Square" in phrases("At St. Peter's Square again")
    assert {"Pier 39", "Keys View", "Van Gogh Museum"} <= phrases("Pier 39 | Keys View - Van Gogh Museum")
    assert phrases("DSC01234") == phrases("2019-05-04 12.00.01") == phrases("") == set()


def test_any_title_is_read_within_bounds():
    rng = random.Random(1)
    for _ in range(200):
        title = "".join(
            rng.choices(["ab ", "c ", "東 ", "🌉", "é", "'", ". ", "-", "x" * 70, "\0"], k=rng.randrange(150))
        )
        assert all(phrase in title for phrase in phrases(title))
    assert phrases("東 " * 5000)


@pytest.mark.parametrize("seed", range(3))
def test_counts_are_distinct_voters(seed, monkeypatch):
    monkeypatch.setattr(background, "BATCH_PHOTOS", 50)
    photos, tags, voters, _ = tagged_crowd(seed)
    counts = naming.TermCounts.from_table(naming.count_terms(photos, voters).to_table())
    users = users_by_tag(tags, voters, range(len(tags)))
    del users["geolat1"]  # a machine tag is not the word that it folds to
    expected = [len(people) * (len(people) > 1) for people in users.values()]
    assert counts.lookup(term_keys(users))[1].tolist() == expected
    assert counts.all_voters == len(set(voters))


def test_sampled_titles_estimate_the_whole_count(monkeypatch):
    rng = np.random.default_rng(0)
    photos = Photos({"lat": rng.random(8000), "lon": rng.random(8000), "title": ["Harbour", "Lighthouse"] * 4000})
    monkeypatch.setattr(background, "MAX_TITLES", 2000)
    counts = naming.count_terms(photos, np.arange(8000, dtype=np.int32))
    assert counts.lookup(term_keys(["harbour"]))[0] == pytest.approx(4000, rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_ratio_labels_are_the_talks_formula(seed):
    photos, tags, voters, place = tagged_crowd(seed)
    counts, members = naming.count_terms(photos, voters), Members.from_labels(place, 4)
    found = naming.name_places(photos, voters, members, np.arange(4.0), np.zeros(4), 100, counts, labels="ratio")
    anywhere = users_by_tag(tags, voters, range(len(tags)))
    for index in range(4):
        rows = members.of(index)
        people, here = len(set(voters[rows])), users_by_tag(tags, voters, rows)
        ratios = {
            tag: (len(users) / people) / (len(anywhere[tag]) / len(set(voters)))
            for tag, users in here.items()
            if len(users) >= 0.05 * people
        }
        given = [ratios[fold(tag) or tag] for tag in found.tags[index]]
        assert given == pytest.approx(sorted(ratios.values(), reverse=True)[:10])
        assert found.names[index] == found.tags[index][0]

        scores = naming.tag_scores(photos, voters, rows, counts)
        for tag, used_here, used_anywhere, _, score in scores.itertuples(index=False):
            assert (used_here, used_anywhere) == (len(here[fold(tag) or tag]), len(anywhere[fold(tag) or tag]))
            assert score == pytest.approx(used_here**2 / used_anywhere)


@pytest.mark.parametrize("text", ["BRÜCKE", "old-town", "東京", "🌉", "geo:lat=1", "absent", ""])
def test_find_tag(text):
    photos, tags, _, _ = tagged_crowd(0)
    expected = [any((fold(tag) or tag) == (fold(text) or text) for tag in of_photo) for of_photo in tags]
    assert naming.find_tag(photos, text).tolist() == expected


def test_a_crowded_place_is_sampled_by_voter_in_any_row_order():
    rng = np.random.default_rng(0)
    lat, voters = rng.random(6000), np.r_[np.zeros(5000), 1:1001].astype(np.int32)
    chosen = []
    for order in (np.arange(6000), rng.permutation(6000)):
        photos, members = Photos({"lat": lat[order], "lon": lat[order]}), Members(np.array([0, 6000]), np.arange(6000))
        sample = sample_places(photos, rng.permutation(1001)[voters[order]], members, np.array([400]))
        assert 150 < sample.voters[0] <= len(sample.rows) < 400
        chosen.append(sorted(order[sample.rows]))
    assert chosen[0] == chosen[1]
