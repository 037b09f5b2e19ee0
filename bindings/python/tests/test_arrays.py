"""Arrays in and out."""

import array
import tracemalloc

import numpy as np
import pytest

import pawl
from support import breaks, contents, make_target, render_pipeline, storage, ticket_for, words


def read_only(data):
    data.flags.writeable = False
    return data


FORMS = {
    "plain": lambda data: data,
    "read-only": read_only,
    "strided": lambda data: data.repeat(2)[::2],
    "reversed": lambda data: data[::-1].copy()[::-1],
    "by columns": lambda data: np.asfortranarray(data.reshape(2, -1)),
    "big-endian": lambda data: data.astype(">u4"),
    "big-endian view": lambda data: data.astype(">u4").data,
    "structured": lambda data: data.view("u4,f4"),
    "structured, in part big-endian": lambda data: data.view("u4,u4").astype(">u4,<u4"),
    "64 bits on purpose": lambda data: data.view(np.float64).data,
    "bytes": bytes,
    "bytearray": bytearray,
    "strided view": lambda data: data.repeat(2).data[::2],
    "array module": lambda data: array.array("I", data.tolist()),
}


@pytest.mark.parametrize("count", [8, 32768])
@pytest.mark.parametrize("form", FORMS)
def test_a_buffer_gets_the_numbers_in_c_order(gpu, form, count):
    data = FORMS[form](words(count))
    made, written = gpu.create_buffer(data=data), gpu.create_buffer(size=4 * count)
    with gpu.frame() as frame, frame.copy() as copy:
        copy.write_buffer(written, 0, data)
    assert np.array_equal(contents(made), words(count))
    assert np.array_equal(contents(written), words(count))


@pytest.mark.parametrize(
    "data", [np.ones(2), np.arange(2), np.float64(1), np.array([None]), np.zeros(1, "u4,O"), np.array(["a"]), [1], 4]
)
def test_what_a_shader_would_misread_is_refused(gpu, data):
    with pytest.raises(TypeError):
        gpu.create_buffer(data=data)
    with gpu.frame() as frame, frame.render(colors=[make_target(gpu)]) as render:
        for call in render.set_uniforms, render.set_vertices:
            with pytest.raises(TypeError):
                call(0, data)


def test_a_size_must_agree_with_the_data(gpu):
    with pytest.raises(ValueError, match="the size is 64, but the memory has 8 bytes"):
        gpu.create_buffer(size=64, data=words(2))


def test_indices_have_the_type_of_their_array(gpu):
    pipeline, target = render_pipeline(gpu), make_target(gpu)
    for indices in [words(3)], [words(3).astype(np.uint16)], [bytes(words(3)), pawl.IndexType.INDEX_32]:
        with gpu.frame() as frame, frame.render(colors=[target]) as render:
            render.bind_pipeline(pipeline)
            render.set_uniforms("Paint", tint=(1, 1, 1, 1))
            render.set_indices(*indices)
            render.draw_indexed(3)
            for wrong in [bytes(12)], [words(3), pawl.IndexType.INDEX_16], [np.zeros(3, np.float32)]:
                with pytest.raises(TypeError, match="indices are"):
                    render.set_indices(*wrong)
        assert (contents(target) == 255).all()


def test_a_wrong_destination_is_refused_and_the_ticket_stays(gpu):
    ticket = ticket_for(storage(gpu, words(8)))
    for out in bytes(32), read_only(words(8)), words(16)[::2], words(8).astype(">u4"), np.zeros(8, np.float32):
        with pytest.raises((TypeError, ValueError)):
            ticket.read(out)
    with breaks("ticket.capacity"):
        ticket.read(words(7))
    out = np.zeros((2, 4), np.uint32)
    assert ticket.read(out) is out
    assert np.array_equal(out.ravel(), words(8))


def test_a_result_has_the_dtype_that_was_asked_for(gpu):
    buffer = storage(gpu, np.array([1.5, 2.5]).data)
    assert contents(buffer, np.float64).tolist() == [1.5, 2.5]
    assert ticket_for(buffer, np.float64).read(np.empty(2)).tolist() == [1.5, 2.5]
    with pytest.raises(TypeError, match="numpy's default"):
        ticket_for(buffer, np.uint8).read(np.empty(2))
    for dtype in object, ">u4":
        with pytest.raises(TypeError):
            ticket_for(buffer, dtype)
    with pytest.raises(ValueError, match="no whole number"):
        contents(buffer, "3u4")


def test_large_arrays_are_not_copied(gpu):
    image = np.random.default_rng(1).integers(0, 256, (512, 512, 4), np.uint8)
    out, crop = np.empty_like(image), image[100:400, 50:450]
    texture = gpu.create_texture(width=400, height=300)
    tracemalloc.start()
    try:
        buffer = gpu.create_buffer(data=read_only(image))
        with gpu.frame() as frame, frame.copy() as copy:
            copy.write_buffer(buffer, 0, image)
            copy.write_texture(texture, crop)
        ticket_for(buffer, np.uint8).read(out)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < image.nbytes / 8
    assert np.array_equal(out, image) and np.array_equal(contents(texture), crop)


def test_texels_come_back_with_their_dtype_and_shape(gpu):
    found = {}
    for format in pawl.Format:
        info = pawl.format_describe(format)
        if info.block_size and gpu.format(format).usage:
            width, height = 3 * info.block_width, 2 * info.block_height
            texels = contents(gpu.create_texture(format=format, width=width, height=height))
            assert texels.shape[:2] == (2, 3) and texels.nbytes == 6 * info.block_size and not texels.any(), format
            found[format.name] = texels.dtype.name, texels.shape[2:]
    assert found["RGBA8_SRGB"] == ("uint8", (4,))
    assert found["RG16_SNORM"] == ("int16", (2,))
    assert found["RGBA16_FLOAT"] == ("float16", (4,))
    assert found["D32_FLOAT"] == ("float32", ())
    assert found["RGB10A2_UNORM"] == ("uint32", ())
    assert found["BC1_UNORM"] == ("uint8", (8,))


@pytest.mark.parametrize(
    "cut",
    [np.s_[:2, :3, :4], np.s_[::2, ::2, :4], np.s_[:2, 2::-1, :4], np.s_[:2, :3, ::2], np.s_[1::-1, 1:4, 2:6]],
)
def test_an_image_may_be_any_view(gpu, cut):
    image = words(4 * 6 * 8 * 2).reshape(4, 6, 8, 2)[cut]
    desc = pawl.TextureDesc(kind=pawl.TextureKind.TEXTURE_3D, format=pawl.Format.RG32_UINT, width=4, height=3, depth=2)
    made, written = gpu.create_texture(desc, data=image), gpu.create_texture(desc)
    with gpu.frame() as frame, frame.copy() as copy:
        copy.write_texture(written, image)
    assert np.array_equal(contents(made), image) and np.array_equal(contents(written), image)


@pytest.mark.parametrize("image", [np.zeros((2, 3), "u4"), np.zeros((2, 3), ">f4"), np.zeros((3, 2), "f4"), np.ones(3)])
def test_an_image_of_another_dtype_or_shape_is_refused(gpu, image):
    texture = gpu.create_texture(format=pawl.Format.R32_FLOAT, width=3, height=2)
    message = r"the texels are float32 of shape \(2, 3\)"
    with pytest.raises(ValueError, match=message):
        gpu.create_texture(texture.describe(), data=image)
    with gpu.frame() as frame, frame.copy() as copy, pytest.raises(ValueError, match=message):
        copy.write_texture(texture, image)
    with pytest.raises(ValueError, match=message):
        ticket_for(texture).read(image)


def test_an_image_implies_the_size_of_its_texture(gpu):
    for format, shape, size in [
        (pawl.Format.RGBA8_SRGB, (2, 3, 4), (3, 2)),
        (pawl.Format.R8_UNORM, (2, 3), (3, 2)),
        (pawl.Format.BC1_UNORM, (2, 3, 8), (12, 8)),
    ]:
        image = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
        texture = gpu.create_texture(format=format, data=image)
        assert (texture.describe().width, texture.describe().height) == size
        assert np.array_equal(contents(texture), image)
    for data in np.zeros((2, 3, 3), np.uint8), bytes(16):
        with pytest.raises(ValueError, match=r"an image of shape \(height, width, 4\)"):
            gpu.create_texture(data=data)


def test_a_stencil_view_has_a_byte_for_each_texel(gpu):
    texture = gpu.create_texture(format=pawl.Format.D32_FLOAT_S8, width=3, height=2)
    view, stencil = texture.view(stencil=True), np.arange(6, dtype=np.uint8).reshape(2, 3)
    with gpu.frame() as frame:
        with frame.copy() as copy:
            copy.write_texture(view, stencil)
        row = frame.read_texture(pawl.Region(view, y=1, width=3, height=1))
    assert contents(view).tolist() == stencil.tolist() and row.read().tolist() == [[3, 4, 5]]
    assert contents(texture).dtype == np.float32


def test_damage_goes_to_the_first_layer(gpu):
    texture = gpu.create_texture(kind=pawl.TextureKind.TEXTURE_2D_ARRAY, width=2, height=1, depth=2)
    image = np.ones((1, 2, 4), np.uint8)
    with gpu.frame() as frame, frame.copy() as copy:
        copy.write_damage(texture, image, [])
        copy.write_damage(texture, image, [pawl.Rect(1, 0, 1, 1)])
        for kind, rect in (OverflowError, (0, 0, 1 << 32, 1)), (TypeError, (0, 0, 1.0, 1)), (ValueError, (0, 0, 1)):
            with pytest.raises(kind):
                copy.write_damage(texture, image, [rect])
    assert contents(texture)[..., 0].tolist() == [[[0, 1]], [[0, 0]]]


def test_flat_data_has_pitches_and_colours_can_be_swapped(gpu):
    texture = gpu.create_texture(width=1, height=2)
    with gpu.frame() as frame, frame.copy() as copy:
        copy.write_texture(texture, bytes(range(12)), row_pitch=8)
    assert ticket_for(texture).read(bgra=True).tolist() == [[[2, 1, 0, 3]], [[10, 9, 8, 11]]]


def test_mapping_both_ways(gpu):
    source = gpu.create_buffer(size=32, usage=pawl.BufferUsage.MAP_WRITE)
    own = np.zeros(8, np.uint32)
    result = gpu.create_buffer(host=own, usage=pawl.BufferUsage.MAP_READ)
    with source.mapped(16, dtype=np.uint32) as view:
        view[:] = 1, 2, 3, 4
    assert not view.flags.writeable
    with gpu.frame() as frame, frame.copy() as copy:
        copy.copy_buffer(result, 0, source, 0)
    with result.mapped(12, 8, dtype=np.uint32) as view:
        assert view.tolist() == [0, 1] and np.shares_memory(view, own)


def test_a_mapped_array_outlives_its_buffer_and_device(own_gpu):
    buffer = own_gpu.create_buffer(data=words(1 << 20), usage=pawl.BufferUsage.MAP_WRITE)
    view = buffer.map(dtype=np.uint32)[1:]
    buffer.close()
    own_gpu.close()
    del buffer
    view += 1
    assert np.array_equal(view, words(1 << 20)[1:] + 1)


def test_a_frame_keeps_a_mappable_buffer_that_was_dropped(gpu):
    result, before = gpu.create_buffer(size=1 << 20), gpu.stats().buffers
    with gpu.frame() as frame, frame.copy() as copy:
        copy.copy_buffer(result, 0, gpu.create_buffer(data=words(1 << 18), usage=pawl.BufferUsage.MAP_WRITE), 0)
    assert np.array_equal(contents(result), words(1 << 18))
    assert gpu.stats().buffers == before
