import numpy as np
import pytest
from scipy.spatial.distance import cdist

from mapmaker.errors import DataError
from mapmaker.vision.words import count_words, learn_codebook, rarity, root_sift, weigh


def photos_of_patterns(seed, photos=40):
    patterns, rng = np.random.default_rng(0).gamma(0.6, 40, (300, 128)), np.random.default_rng(seed)
    return list(
        (patterns[rng.integers(300, size=(photos, 200))] + rng.normal(0, 6, (photos, 200, 128)))
        .clip(0, 255)
        .astype(np.uint8)
    )


def test_nearly_every_descriptor_gets_its_truly_nearest_word():
    codebook, fresh = learn_codebook(photos_of_patterns(1), 1000), np.concatenate(photos_of_patterns(2, 5))
    assert codebook.size == 1000
    assert np.mean(codebook.assign(fresh) == cdist(root_sift(fresh), codebook.words).argmin(axis=1)) > 0.95


def test_few_descriptors_give_a_smaller_codebook_and_none_an_error():
    assert learn_codebook(photos_of_patterns(1, 2), 50_000).size == 100
    with pytest.raises(DataError, match="no corners"):
        learn_codebook([np.zeros((0, 128), np.uint8)], 1000)


def test_bags_count_every_descriptor_and_a_blank_photo_stays_empty():
    photos = [*photos_of_patterns(1, 3), np.zeros((0, 128), np.uint8)]
    counts = count_words(learn_codebook(photos, 100), photos)
    assert counts.sum(axis=1).tolist() == [200, 200, 200, 0]
    np.testing.assert_allclose(np.linalg.norm(weigh(counts, rarity(counts)).toarray(), axis=1), [1, 1, 1, 0], atol=1e-5)
