"""Live panels. Make one on the last line of a cell to show it."""

from annlab.widgets.learning import DeltaDescent, PerceptronTrainer
from annlab.widgets.panel import Panel, Pointer
from annlab.widgets.spiking import ActionPotential, SpikingNeuron, Synapses
from annlab.widgets.threshold import NeuronViews
from annlab.widgets.warm_up import Broadcasting, Slopes

__all__ = [
    "ActionPotential",
    "Broadcasting",
    "DeltaDescent",
    "NeuronViews",
    "Panel",
    "PerceptronTrainer",
    "Pointer",
    "Slopes",
    "SpikingNeuron",
    "Synapses",
]
