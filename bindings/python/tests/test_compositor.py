"""A compositor's loop: damage goes up, windows are blended, and a ring brings each picture back."""

import numpy as np

import pawl
from support import COVER, make_target, shader

WINDOW = """
layout(binding = 0) uniform sampler2D image;
layout(push_constant) uniform Window { ivec2 corner; };
layout(location = 0) out vec4 color;
void main() { color = texelFetch(image, ivec2(gl_FragCoord.xy) - corner, 0); }
"""
WIDTH, HEIGHT, SIDE, FRAMES = 96, 64, 32, 60


def test_every_picture_is_right(own_gpu):
    gpu, random = own_gpu, np.random.default_rng(1)
    pipeline = gpu.create_pipeline(
        vertex=shader(gpu, pawl.GlslStage.VERTEX, COVER),
        fragment=shader(gpu, pawl.GlslStage.FRAGMENT, WINDOW),
        colors=[pawl.ColorState(pawl.Format.RGBA8_UNORM, blend=pawl.Blend.PREMULTIPLIED)],
    )
    screen, ring = make_target(gpu, WIDTH, HEIGHT), gpu.create_ring(size=WIDTH * HEIGHT * 4)
    windows = [(gpu.create_texture(width=SIDE, height=SIDE), np.zeros((SIDE, SIDE, 4), np.uint8)) for _ in range(3)]
    expected, pictures, held = [], [], []

    for _ in range(FRAMES):
        picture = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
        with gpu.frame() as frame:
            with frame.copy("damage") as copy:
                for texture, shown in windows:
                    # All of the image is new, so a pixel that is uploaded outside the damage shows.
                    image = random.integers(0, 256, (SIDE, SIDE + 8, 4), np.uint8)[:, :SIDE]
                    image[..., 3] = 255
                    damage = random.integers(0, [SIDE, SIDE, 12, 12], (3, 4))
                    copy.write_damage(texture, image, damage)
                    for x, y, width, height in damage:
                        shown[y : y + height, x : x + width] = image[y : y + height, x : x + width]
            with frame.render(colors=[screen]) as render:
                render.bind_pipeline(pipeline)
                for texture, shown in windows:
                    x, y = random.integers(0, [WIDTH - SIDE, HEIGHT - SIDE])
                    render.set_scissor((x, y, SIDE, SIDE))
                    render.set_uniforms("Window", corner=(x, y))
                    render.bind_texture("image", texture)
                    render.draw(3)
                    np.copyto(picture[y : y + SIDE, x : x + SIDE], shown, where=shown[..., 3:] == 255)
            ticket = ring.acquire()
            ticket.copy_texture(frame, screen)
            ticket.then(pictures.append)
        expected.append(picture)
        held.append(gpu.stats().buffer_bytes)

    frame.fence.wait()
    gpu.poll()
    assert np.array_equal(pictures, expected)
    assert ring.available() == 3 and len(set(held)) == 1
