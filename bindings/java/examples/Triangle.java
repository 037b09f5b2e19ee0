import pawl.*;

import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;

import javax.imageio.ImageIO;

public class Triangle {
    static final int SIDE = 512;
    static final float[] CORNERS = {0, 0.7f, 1, 0, 0, -0.8f, -0.7f, 0, 1, 0, 0.8f, -0.7f, 0, 0, 1};
    static final String VERTEX =
            """
            #version 450
            layout(location = 0) in vec2 position;
            layout(location = 1) in vec3 color;
            layout(location = 0) out vec3 shade;
            void main() {
                gl_Position = vec4(position, 0, 1);
                shade = color;
            }
            """;
    static final String FRAGMENT =
            """
            #version 450
            layout(location = 0) in vec3 shade;
            layout(location = 0) out vec4 color;
            void main() { color = vec4(shade, 1); }
            """;

    public static void main(String[] args) throws IOException {
        int[] pixels = new int[SIDE * SIDE];
        try (Device gpu = Device.create();
                Frame frame = gpu.beginFrame()) {
            var desc = new TextureDesc().format(Format.RGBA8_SRGB).width(SIDE).height(SIDE);
            Texture target = gpu.createTexture(desc.usage(TextureUsage.TARGET));
            Pipeline pipeline =
                    gpu.createPipeline(
                            new PipelineDesc()
                                    .vertex(gpu.createShader(GlslStage.VERTEX, VERTEX))
                                    .fragment(gpu.createShader(GlslStage.FRAGMENT, FRAGMENT))
                                    .colors(new ColorState().format(desc.format())));

            var black = new ColorTarget().texture(target).clear(new Color(0, 0, 0, 1));
            frame.render(
                    new RenderDesc().colors(black),
                    pass -> {
                        pass.bindPipeline(pipeline);
                        pass.setVertices(0, CORNERS);
                        pass.draw(3, 1, 0, 0);
                    });
            Ticket picture = frame.readTexture(target.whole(0));
            frame.submit();
            picture.readBgra(pixels);
        }
        var image = new BufferedImage(SIDE, SIDE, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(0, 0, SIDE, SIDE, pixels, 0, SIDE);
        ImageIO.write(image, "png", new File("triangle.png"));
    }
}
