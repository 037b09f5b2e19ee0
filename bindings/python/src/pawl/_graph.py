"""Command graphs."""

import ctypes as c
from collections.abc import Mapping

import numpy as np

from pawl import _callbacks as callbacks
from pawl import _convert as convert
from pawl import raw
from pawl._calls import GraphCalls, Resource
from pawl._convert import Array
from pawl._errors import check
from pawl._frame import Frame
from pawl._handle import id_of
from pawl._readback import TIMING
from pawl._resources import Buffer, Texture

_NODE_TIME = convert.dtype_of(raw.pawl_node_time)


class Graph(GraphCalls):
    """Nodes and resources, and once compiled, the plan for recording them. It keeps its imports alive."""

    def encode(
        self, frame: Frame, parameters: object = None, overrides: Mapping[Resource, Buffer | Texture] | None = None
    ) -> Array:
        """Records the nodes into a frame, between its passes, and gives each node's time, such as its `cpu_ns`.

        Every node gets `parameters`. An exception from one discards the frame, and is raised here.
        """
        given = [
            raw.pawl_override(id_of(resource), **{"buffer" if isinstance(bound, Buffer) else "texture": id_of(bound)})
            for resource, bound in (overrides or {}).items()
        ]
        times = np.zeros(self.describe().nodes, _NODE_TIME)
        context = self, parameters
        desc = raw.pawl_encode_desc(parameters=id(context), override_count=len(given), time_capacity=len(times))
        desc.overrides = convert.array(raw.pawl_override, given, None, "overrides")
        desc.times = times.ctypes.data_as(c.POINTER(raw.pawl_node_time))
        try:
            with callbacks.raising():
                check(raw.pawl_graph_encode(self._id, id_of(frame), desc))
        except BaseException:
            frame.close()
            raise
        return times


def graph_gpu_times(times: Array, timings: Array) -> None:
    """Fills in `gpu_ns` for the times from `Graph.encode`, from the timings of its frame."""
    if times.dtype != _NODE_TIME or timings.dtype != TIMING:
        raise TypeError("expected the results of Graph.encode and of Frame.read_timings")
    to = c.cast(convert.writable(times)[0], c.POINTER(raw.pawl_node_time))
    source = convert.bytes_of(timings).ctypes.data_as(c.POINTER(raw.pawl_timing))
    check(raw.pawl_graph_gpu_times(to, times.size, source, timings.size))
