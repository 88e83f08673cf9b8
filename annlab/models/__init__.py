"""Models that are built from the layers, and the simple baselines to set beside them."""

from annlab.models.anomalies import AnomalyDetector
from annlab.models.autoencoder import Autoencoder, reconstruction_error
from annlab.models.pca import PCA

__all__ = ["PCA", "AnomalyDetector", "Autoencoder", "reconstruction_error"]
