"""Shaders and pipelines, with what they declare."""

import ctypes as c
from collections.abc import Iterable
from functools import cached_property
from typing import Unpack

from pawl import raw
from pawl._calls import PipelineCalls, ShaderCalls
from pawl._convert import merged, uint32
from pawl._enums import SLOT_NONE, BindingKind
from pawl._errors import check
from pawl._structs import GlslDesc, GlslDescFields, ShaderInfo, SlotInfo, glsl_desc_to_c
from pawl._uniforms import Block


def compile_glsl(desc: GlslDesc | None = None, /, **fields: Unpack[GlslDescFields]) -> bytes:
    """Gives SPIR-V, and needs no device. The keywords are the fields of GlslDesc."""
    keep: list[object] = []
    result = raw.pawl_glsl_result()
    try:
        check(raw.pawl_glsl_compile(glsl_desc_to_c(merged(GlslDesc, desc, fields), keep), result))
        return c.string_at(result.shader.spirv, result.shader.spirv_size)
    finally:
        raw.pawl_glsl_free(result)


class Shader(ShaderCalls):
    """One validated entry point."""

    @cached_property
    def _info(self) -> ShaderInfo:
        return self._describe()

    def describe(self) -> ShaderInfo:
        """Its stage, slots, blocks, inputs, outputs and constants."""
        return self._info


class Pipeline(PipelineCalls):
    """Shaders and the state that they run in."""

    _declared: list[SlotInfo]
    _slots: dict[str, int]
    _blocks: dict[int | str, tuple[int, Block]]  # by each name or number that has been asked for

    def pack_uniforms(self, slot: int | str, /, **members: object) -> bytes:
        """The bytes that `Pass.set_uniforms` would make of these members, as for a uniform buffer."""
        return self._block(slot)[1].pack(members)

    def _reflect(self, shaders: Iterable[Shader]) -> None:
        self._declared = [slot for shader in shaders for slot in shader.describe().slots]
        self._slots, self._blocks = {}, {}

    def _slot(self, slot: int | str) -> int:
        if not isinstance(slot, str):
            return uint32(slot)
        if slot not in self._slots:
            if (number := self.slot(slot)) == SLOT_NONE:
                names = ", ".join(dict.fromkeys(info.name for info in self._declared)) or "none"
                raise ValueError(f"the pipeline has no slot `{slot}`; it has {names}")
            self._slots[slot] = number
        return self._slots[slot]

    def _block(self, slot: int | str) -> tuple[int, Block]:
        if slot not in self._blocks:
            number = self._slot(slot)
            whole_slot = number & 0xFFFF  # without the element of an array
            found = [s for s in self._declared if s.slot == whole_slot and s.kind == BindingKind.UNIFORMS]
            if not found:
                raise ValueError(f"the pipeline has no uniform block at slot {slot!r}")
            used = [info for info in found if info.used] or found  # only these count towards its size
            members = (member for info in used if info.block for member in info.block.members)
            self._blocks[slot] = number, Block(members, max(info.size for info in used), found[0].name)
        return self._blocks[slot]
