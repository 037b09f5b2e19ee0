import pawl.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;

/**
 * A UI is painted on the CPU, uploaded by its damage, blended over a clear, and read through a
 * ring.
 */
final class CompositorTest extends Suite {
    private static final int WIDTH = 256;
    private static final int HEIGHT = 128;
    private static final int BLUE = 0xffff0000;
    private static final String COVER =
            """
            #version 450
            void main() { gl_Position = vec4(ivec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1); }
            """;
    private static final String LAYER =
            """
            #version 450
            layout(binding = 0) uniform sampler2D ui;
            layout(location = 0) out vec4 color;
            void main() { color = texelFetch(ui, ivec2(gl_FragCoord), 0); }
            """;

    public void fromTheHeap() throws Exception {
        composite(image -> image);
    }

    public void fromNativeMemory() throws Exception {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(ValueLayout.JAVA_INT, WIDTH * HEIGHT);
            composite(memory::copyFrom);
        }
    }

    private static void fill(int[] image, Rect rect, int color) {
        int right = Math.clamp(rect.x() + rect.width(), 0, WIDTH);
        for (int y = Math.max(rect.y(), 0); y < Math.min(rect.y() + rect.height(), HEIGHT); y++) {
            Arrays.fill(image, y * WIDTH + Math.max(rect.x(), 0), y * WIDTH + right, color);
        }
    }

    private void composite(UnaryOperator<MemorySegment> place) throws Exception {
        Pipeline over =
                pipeline(
                        COVER,
                        LAYER,
                        new ColorState().format(Format.RGBA8_UNORM).blend(Blend.PREMULTIPLIED));
        Texture ui = gpu.createTexture(new TextureDesc().width(WIDTH).height(HEIGHT));
        Texture screen = target(WIDTH, HEIGHT);
        var targets =
                new RenderDesc()
                        .colors(new ColorTarget().texture(screen).clear(new Color(0, 0, 1, 1)));
        Ring ring = gpu.createRing(new RingDesc().size(WIDTH * HEIGHT * Integer.BYTES));

        Random random = new Random(1);
        int[] painted = new int[WIDTH * HEIGHT];
        int[] shown = new int[WIDTH * HEIGHT];
        Arrays.fill(shown, BLUE);
        List<Future<Boolean>> matches = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            Arrays.fill(painted, -1); // must never be seen, since it lies outside the damage
            List<Rect> damage = new ArrayList<>();
            for (int count = 0; count < 3; count++) {
                Rect rect = new Rect(random.nextInt(-9, WIDTH), random.nextInt(-9, HEIGHT), 40, 20);
                int color = random.nextInt(4) == 0 ? 0 : random.nextInt() | 0xff000000;
                fill(painted, rect, color);
                fill(shown, rect, color == 0 ? BLUE : color);
                damage.add(rect);
            }

            Pixels image = new Pixels().data(place.apply(MemorySegment.ofArray(painted)));
            try (Frame frame = gpu.beginFrame()) {
                frame.copy(pass -> pass.writeDamage(ui, image, damage));
                frame.render(
                        targets,
                        pass -> {
                            pass.bindPipeline(over);
                            pass.bindTexture(over.slot("ui"), ui);
                            pass.draw(3, 1, 0, 0);
                        });
                Ticket slot = ring.acquire();
                slot.copyTexture(frame, screen.whole(0));
                MemorySegment expected = MemorySegment.ofArray(shown.clone());
                matches.add(slot.then(pixels -> pixels.mismatch(expected) < 0));
                frame.submit();
            }
        }
        for (Future<Boolean> match : matches) {
            check(await(match), "Frame " + matches.indexOf(match) + " is wrong.");
        }
        equal(3, ring.available());
    }
}
