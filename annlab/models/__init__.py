"""Models that are built from the layers, and the simple baselines to set beside them."""

from annlab.models.anomalies import AnomalyDetector
from annlab.models.autoencoder import Autoencoder, reconstruction_error
from annlab.models.characters import CharacterModel, bigram_model
from annlab.models.competitive import Competitive
from annlab.models.contest import GANHistory, train_gan
from annlab.models.gan import GAN, SaturatingLoss, mode_shares
from annlab.models.hopfield import Hopfield
from annlab.models.linear import least_squares
from annlab.models.patterns import flip_some, overlap
from annlab.models.pca import PCA
from annlab.models.predictor import Predictor
from annlab.models.queens import queen_attacks, queens_solved
from annlab.models.rbf_network import RBFNetwork
from annlab.models.som import SOM

__all__ = [
    "GAN",
    "PCA",
    "SOM",
    "AnomalyDetector",
    "Autoencoder",
    "CharacterModel",
    "Competitive",
    "GANHistory",
    "Hopfield",
    "Predictor",
    "RBFNetwork",
    "SaturatingLoss",
    "bigram_model",
    "flip_some",
    "least_squares",
    "mode_shares",
    "overlap",
    "queen_attacks",
    "queens_solved",
    "reconstruction_error",
    "train_gan",
]
