from glassnet.nn import Network
from glassnet.nn.learner import Learner as CompiledLearner

predict = Network.predict
__all__ = ["CompiledLearner", "predict"]
