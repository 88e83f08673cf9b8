"""Live panels. Make one on the last line of a cell to show it."""

from annlab.widgets.activations import Activations
from annlab.widgets.adversaries import Adversaries
from annlab.widgets.anomalies import AnomalyThreshold, OddHeartbeats
from annlab.widgets.attention import AttentionMap
from annlab.widgets.autoencoders import CodeMap, Denoising
from annlab.widgets.backpropagation import Backpropagation
from annlab.widgets.bells import Bells
from annlab.widgets.convolution import ConvolutionExplorer
from annlab.widgets.depth import GradientFlow, WidthAndDepth
from annlab.widgets.descent import Descent, OptimiserRace
from annlab.widgets.drawing import DrawingPad
from annlab.widgets.folding import Folding
from annlab.widgets.learning import DeltaDescent, PerceptronTrainer
from annlab.widgets.logits import Logits
from annlab.widgets.memory import Queens, Recall
from annlab.widgets.panel import Panel, Pointer
from annlab.widgets.playground import Playground
from annlab.widgets.project import TableTrainer
from annlab.widgets.recurrent import GradientThroughTime, NameWriter
from annlab.widgets.robot import RobotArm
from annlab.widgets.spiking import ActionPotential, SpikingNeuron, Synapses
from annlab.widgets.threshold import NeuronViews
from annlab.widgets.unfolding import UnfoldingMap
from annlab.widgets.warm_up import Broadcasting, Slopes

__all__ = [
    "ActionPotential",
    "Activations",
    "Adversaries",
    "AnomalyThreshold",
    "AttentionMap",
    "Backpropagation",
    "Bells",
    "Broadcasting",
    "CodeMap",
    "ConvolutionExplorer",
    "DeltaDescent",
    "Denoising",
    "Descent",
    "DrawingPad",
    "Folding",
    "GradientFlow",
    "GradientThroughTime",
    "Logits",
    "NameWriter",
    "NeuronViews",
    "OddHeartbeats",
    "OptimiserRace",
    "Panel",
    "PerceptronTrainer",
    "Playground",
    "Pointer",
    "Queens",
    "Recall",
    "RobotArm",
    "Slopes",
    "SpikingNeuron",
    "Synapses",
    "TableTrainer",
    "UnfoldingMap",
    "WidthAndDepth",
]
