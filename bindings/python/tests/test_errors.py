"""Exceptions, and values that C could not hold."""

import copy
import pickle
import time

import numpy as np
import pytest

import pawl
from support import breaks, compute_pipeline, contents, make_target, render_pipeline, shader, storage, ticket_for, words


def test_an_error_carries_its_rule(gpu):
    with pytest.raises(pawl.ArgumentError) as caught:
        gpu.create_buffer(label="empty")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, error.rule) == (pawl.Status.ERROR_ARGUMENT, "buffer.empty")
    assert "empty" in error.message and str(error).endswith("[buffer.empty]")


def test_a_call_without_a_status_raises_too(gpu):
    with gpu.create_buffer(size=4) as buffer:
        assert buffer.describe().size == 4
    with breaks("handle.ended"):
        buffer.describe()
    assert gpu.stats().frames_open == 0  # the error does not linger


def test_a_caught_error_still_spoils_its_frame(gpu):
    buffer = storage(gpu, words(1))
    with breaks("buffer.out-of-range"), gpu.frame() as frame:
        with pytest.raises(pawl.Error), frame.copy() as writes:
            writes.fill_buffer(buffer, 0, 4, 7)
            writes.write_buffer(buffer, 0, words(2))
        with pytest.raises(pawl.Error):
            gpu.create_buffer()
        with breaks("buffer.out-of-range"):
            frame.compute()
    assert contents(buffer) == 0


def test_any_exception_discards_the_frame(gpu):
    buffer = storage(gpu, words(1))
    with pytest.raises(KeyError), gpu.frame() as frame, frame.group("work"):
        ticket = frame.read_buffer(buffer)
        with frame.copy() as writes:
            writes.fill_buffer(buffer, 0, 4, 7)
            raise KeyError
    with pytest.raises(pawl.StateError):
        ticket.read()
    assert contents(buffer) == 0 and gpu.stats().frames_open == 0


def test_glsl_errors_give_the_line(gpu):
    with pytest.raises(pawl.ArgumentError, match=":3: error: 'oops'"):
        shader(gpu, pawl.GlslStage.COMPUTE, "void main() {\n oops; }")
    assert render_pipeline(gpu)


@pytest.mark.parametrize("number", [-1, 1 << 32, (1 << 64) + 3, np.int64(-1)])
def test_integers_do_not_wrap(gpu, number):
    buffer, wide = storage(gpu, words(4)), -1 if number == 1 << 32 else number
    with gpu.frame() as frame, frame.render(colors=[make_target(gpu)]) as render:
        for call in (
            lambda: gpu.create_texture(width=number, height=1),
            lambda: gpu.create_texture(width=1, height=1, format=int(number)),
            lambda: gpu.create_buffer(size=wide),
            lambda: render.draw(number),
            lambda: render.bind_buffer(number, buffer),
            lambda: render.bind_buffer(0, buffer, wide),
            lambda: render.set_uniforms(number, bytes(4)),
            lambda: render.set_scissor((0, 0, 1 << 31, 1)),
            lambda: render.set_stencil_reference(256),
        ):
            with pytest.raises(OverflowError):
                call()


def test_offsets_keep_all_64_bits(gpu):
    with pytest.raises(pawl.Error, match=str(1 << 32)), gpu.frame() as frame, frame.copy() as writes:
        writes.write_buffer(storage(gpu, words(4)), 1 << 32, words(1))


def test_values_of_the_wrong_kind(gpu):
    target = make_target(gpu)
    for kind, call in [
        (TypeError, lambda: gpu.create_buffer(size=4.0)),
        (TypeError, lambda: gpu.create_buffer(sise=4)),
        (TypeError, lambda: gpu.create_buffer(pawl.RingDesc())),
        (TypeError, lambda: gpu.create_pipeline(compute=7)),
        (TypeError, lambda: pawl.compile_glsl(source="", defines="FAST")),
        (TypeError, lambda: gpu.frame().render(colors=[pawl.ColorTarget(target, clear=(1, 1, 1))])),
        (TypeError, pawl.Buffer),
        (TypeError, lambda: copy.copy(target)),
        (ValueError, lambda: gpu.create_buffer(size=4, label="a\0b")),
        (ValueError, lambda: gpu.frame().render(colors=[target] * 9)),
        (pawl.ArgumentError, lambda: gpu.frame().read_buffer(target)),
    ]:
        with pytest.raises(kind):
            call()


def test_the_wrong_object_is_a_type_error(gpu):
    target, buffer = make_target(gpu), storage(gpu, words(1))
    with gpu.frame() as frame, frame.copy() as commands:
        for message, call in [
            ("object of pawl's, not NoneType", lambda: commands.bind_pipeline(None)),
            ("object of pawl's, not ndarray", lambda: commands.bind_vertices(0, words(1))),
            ("object of pawl's, not str", lambda: commands.bind_texture(0, target, "nearest")),
            ("object of pawl's, not NoneType", lambda: frame.read_buffer(None)),
            ("a Texture, not Buffer", lambda: frame.read_texture(buffer)),
            ("a Texture, not Buffer", lambda: commands.copy_texture(target, buffer)),
            ("a Texture, not Buffer", lambda: commands.write_texture(pawl.Region(buffer), bytes(4))),
            ("a Texture, not NoneType", lambda: commands.write_damage(None, bytes(4), [])),
            ("array or bytes, not list", lambda: commands.write_buffer(buffer, 0, [1])),
            ("array or bytes, not list", lambda: commands.write_texture(target, [1])),
            ("bytes", lambda: pawl.compile_glsl(source=b"")),
        ]:
            with pytest.raises(TypeError, match=message):
                call()


def test_one_enum_does_not_pass_for_another(gpu):
    target = make_target(gpu)
    for message, call in [
        ("GlslStage, not Stage", lambda: shader(gpu, pawl.Stage.FRAGMENT, "void main() {}")),
        ("BufferUsage, not TextureUsage", lambda: gpu.create_buffer(size=4, usage=pawl.TextureUsage.STORAGE)),
        ("BufferUsage, not str", lambda: gpu.create_buffer(size=4, usage="storage")),
        ("Load, not Store", lambda: gpu.frame().render(colors=[pawl.ColorTarget(target, load=pawl.Store.KEEP)])),
    ]:
        with pytest.raises(TypeError, match=message):
            call()
    assert gpu.create_buffer(size=4, usage=pawl.raw.PAWL_BUFFER_INDEX).describe().usage == pawl.BufferUsage.INDEX


def test_loss_is_heard_and_fails_tickets(own_gpu):
    heard = []
    own_gpu.on_lost(lambda reason, message: heard.append(reason))
    own_gpu.on_lost(lambda reason, message: heard.append("cancelled")).close()
    frame = own_gpu.frame()
    ticket = frame.read_buffer(storage(own_gpu, words(1)))
    own_gpu.lose()
    own_gpu.poll()
    assert heard == [pawl.LostReason.SIMULATED]
    with pytest.raises(pawl.LostError):
        ticket.read()


def test_no_exception_from_a_callback_is_lost(gpu):
    buffer = storage(gpu, words(1))

    def poll_after(*callbacks):
        with gpu.frame() as frame:
            for callback in callbacks:
                frame.read_buffer(buffer).then(callback)
        frame.fence.wait()
        gpu.poll()

    with pytest.raises(ZeroDivisionError):
        poll_after(lambda result: 1 / 0)
    with pytest.raises(ExceptionGroup) as caught:
        poll_after(lambda result: 1 / 0, lambda result: gpu.poll())
    assert [type(error) for error in caught.value.exceptions] == [ZeroDivisionError, pawl.StateError]

    ticket_for(buffer).then(print, out=bytearray(3))
    with pytest.raises(ValueError, match="`out` has 3"):
        poll_after()


def test_closing_raises_what_an_observer_raised(own_gpu):
    own_gpu.on_lost(lambda reason, message: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        own_gpu.close()
    with breaks("handle.ended"):
        own_gpu.frame()


def test_what_shaders_print_is_logged(caplog):
    with pawl.Device(debug_shaders=True) as gpu:
        source = '#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT("hello %d", 7); }'
        with gpu.frame() as frame, frame.compute() as compute:
            compute.bind_pipeline(compute_pipeline(gpu, source))
            compute.dispatch(1)
        while "hello 7" not in caplog.text:  # on a thread of pawl's, which must not count as one of the program's
            time.sleep(0.01)
        with breaks("wait.endless"), gpu.frame() as frame:
            frame.read_timings().read()
