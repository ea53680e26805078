"""PSNR, SSIM and the mixture, against the libraries that researchers use."""

import json

import numpy as np
import pytest
from PIL import Image
from skimage.metrics import peak_signal_noise_ratio, structural_similarity
from sklearn.mixture import GaussianMixture
from support import rulenav, trials


@pytest.mark.parametrize(("size", "noise"), [((7, 9), 60), ((120, 75), 2), ((333, 500), 20)])
def test_psnr_and_ssim_are_those_of_scikit_image(size, noise, tmp_path):
    random = np.random.default_rng(noise)
    coarse = Image.fromarray(random.integers(0, 256, (6, 6, 3), dtype=np.uint8))
    a = np.asarray(coarse.resize(size, Image.BICUBIC))
    b = (0.97 * a + random.normal(0, noise, a.shape)).clip(0, 255).astype(np.uint8)
    for name, image in (("a.png", a), ("b.png", b)):
        Image.fromarray(image).save(tmp_path / name)
    ours = json.loads(rulenav("quality", "a.png", "b.png", "--json", cwd=tmp_path).stdout)
    assert ours["psnr"] == pytest.approx(peak_signal_noise_ratio(a, b), abs=1e-6)
    assert ours["ssim"] == pytest.approx(structural_similarity(a, b, channel_axis=2), abs=1e-6)


@pytest.mark.parametrize(("low", "gap"), [(20, 0.3), (70, 0.12), (150, 0.2)])
def test_the_mixture_is_that_of_scikit_learn(low, gap, tmp_path):
    random = np.random.default_rng(low)
    scores = np.concatenate([random.normal(0.5 - gap, 0.04, low), random.normal(0.5, 0.02, 140)])
    (tmp_path / "scores.json").write_text(json.dumps(scores.tolist()))
    ours = trials("mixture", tmp_path / "scores.json")

    peer = GaussianMixture(2, tol=1e-12, reg_covar=1e-10, max_iter=9999, n_init=5, random_state=0)
    labels = peer.fit_predict(scores[:, None])
    order = np.argsort(peer.means_[:, 0])
    expected = np.stack([peer.weights_, peer.means_[:, 0], np.sqrt(peer.covariances_[:, 0, 0])], 1)
    assert np.array(ours["components"]) == pytest.approx(expected[order], abs=2e-4)
    assert ours["rejected"] == (labels == order[0]).tolist()
