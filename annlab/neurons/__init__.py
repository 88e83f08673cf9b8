"""Single neurons: two that imitate a cell, the threshold unit, and three ways for it to learn."""

from annlab.neurons.hodgkin_huxley import HodgkinHuxley
from annlab.neurons.learners import Adaline, Hebb, Perceptron
from annlab.neurons.rules import delta_update, hebb_weights, perceptron_update
from annlab.neurons.spiking import IntegrateAndFire, Recording, count_spikes, euler_step
from annlab.neurons.threshold import Neuron, step

__all__ = [
    "Adaline",
    "Hebb",
    "HodgkinHuxley",
    "IntegrateAndFire",
    "Neuron",
    "Perceptron",
    "Recording",
    "count_spikes",
    "delta_update",
    "euler_step",
    "hebb_weights",
    "perceptron_update",
    "step",
]
