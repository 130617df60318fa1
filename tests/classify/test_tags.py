import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from mapmaker.classify.tags import encode_tags, learn_terms, usable_tags


def columns_of(terms):
    return {term: column for column, term in enumerate(terms)}


@pytest.mark.parametrize(
    "tag",
    [
        *("geo:lat=41.890", "geo:lon=-12.5", "geolat41890", "geo:long=2", "GPS:Latitude=48", "exif:gpslatitude=48"),
        *("41.8902", "N48°51'", "geohash:u09tun", "lat41", "41,8902 12,4922", "lon=-3"),
    ],
)
def test_coordinates_are_no_feature(tag):
    assert usable_tags([[tag, "Colosseo"]]) == [("colosseo",)]


@pytest.mark.parametrize("tag", ["geology", "london2012", "latin", "longspeak", "route66", "pier39", "f2.8", "東京"])
def test_other_tags_stay(tag):
    assert usable_tags([[tag]]) != [()]


def test_spellings_of_a_tag_are_one():
    assert usable_tags([["Sacré-Cœur", "sacre coeur", "!"], None]) == [("sacrecoeur",), ()]


def test_the_talks_rule_keeps_tags_used_more_than_three_times():
    rng = np.random.default_rng(0)
    tags = usable_tags([[f"t{n}" for n in rng.zipf(1.5, 4)] for _ in range(200)])
    theirs = TfidfVectorizer(analyzer=list, min_df=4, use_idf=False, binary=True).fit(tags)
    terms = learn_terms(tags, "talk")
    assert terms == [f"#{tag}" for tag in theirs.get_feature_names_out()]
    ours = encode_tags(tags, "talk", columns_of(terms))
    np.testing.assert_allclose(ours.toarray(), theirs.transform(tags).toarray(), atol=1e-6)


def test_pieces_match_a_tag_that_was_never_seen():
    known = [("oldfaithful",), ("halfdome",)]
    rows = encode_tags([*known, ("oldfaithfulgeyser",)], "pieces", columns_of(learn_terms(known, "pieces"))).toarray()
    assert rows[2] @ rows[0] > 0.3 and rows[2] @ rows[1] == 0
