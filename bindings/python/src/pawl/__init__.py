"""pawl, a GPU library that checks every call. Start with `pawl.Device()`; `pawl.raw` is the C API."""

from pawl import raw as raw
from pawl._callbacks import NodeContext as NodeContext
from pawl._callbacks import Watch as Watch
from pawl._calls import *  # noqa: F403
from pawl._convert import Data as Data
from pawl._device import Device as Device
from pawl._device import list_adapters as list_adapters
from pawl._enums import *  # noqa: F403
from pawl._errors import *  # noqa: F403
from pawl._frame import BundlePass as BundlePass
from pawl._frame import Frame as Frame
from pawl._frame import Pass as Pass
from pawl._frame import Surface as Surface
from pawl._frame import Trace as Trace
from pawl._graph import Graph as Graph
from pawl._graph import graph_gpu_times as graph_gpu_times
from pawl._handle import Handle as Handle
from pawl._readback import Ring as Ring
from pawl._readback import Ticket as Ticket
from pawl._readback import pick_decode as pick_decode
from pawl._resources import Buffer as Buffer
from pawl._resources import Texture as Texture
from pawl._shaders import Pipeline as Pipeline
from pawl._shaders import Shader as Shader
from pawl._shaders import compile_glsl as compile_glsl
from pawl._structs import *  # noqa: F403

__version__ = raw.VERSION
