import pawl.*;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

import javax.imageio.ImageIO;

/** Whole programs, each in a JVM of its own with the jar on the class path. */
final class ProcessTest extends Suite {
    private static final String SQUARES = "[1, 4, 9, 16, 25, 36, 49, 64]\n";

    /** Exits with devices open and at work, and with results on their way. */
    static final class Leaver {
        public static void main(String[] args) throws Exception {
            Device.create().beginFrame();
            Device gpu = Device.create();
            gpu.lost();
            gpu.createBuffer(new BufferDesc().size(4).usage(BufferUsage.MAP_READ)).map();
            Buffer buffer = gpu.createBuffer(new BufferDesc().size(1 << 20));
            Runnable read =
                    () -> {
                        Frame frame = gpu.beginFrame();
                        frame.readBuffer(buffer).future();
                        frame.submit();
                    };
            Thread.ofPlatform()
                    .daemon()
                    .start(
                            () -> {
                                while (true) {
                                    read.run();
                                }
                            });
            for (int i = 0; i < 20; i++) {
                read.run();
            }
            if (args.length > 0) {
                gpu.beginFrame().copy(_ -> System.exit(3));
            }
        }
    }

    static final class Printer {
        public static void main(String[] args) {
            String source =
                    """
                    #version 450
                    #extension GL_EXT_debug_printf : require
                    void main() { debugPrintfEXT("six is %d", 6); }
                    """;
            try (Device gpu = Device.create(new DeviceDesc().debugShaders(true))) {
                var desc = new PipelineDesc().compute(gpu.createShader(GlslStage.COMPUTE, source));
                Frame frame = gpu.beginFrame();
                frame.compute(
                        pass -> {
                            pass.bindPipeline(gpu.createPipeline(desc));
                            pass.dispatch(1, 1, 1);
                        });
                frame.submit().await();
            }
        }
    }

    /** Gives all that the program printed. It must leave no temporary file. */
    private static String java(int status, String... arguments) throws Exception {
        Path temporary = Files.createTempDirectory(Path.of("."), "temporary");
        List<String> command =
                new ArrayList<>(List.of("java", "--enable-native-access=ALL-UNNAMED"));
        command.addAll(List.of("-cp", "pawl.jar:classes", "-Djava.io.tmpdir=" + temporary));
        command.addAll(List.of(arguments));
        File log = new File("child.txt");
        Process child =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log).start();
        boolean ended = child.waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS);
        child.destroyForcibly();
        String output = Files.readString(log.toPath());
        check(ended && child.exitValue() == status, child + "\n" + output);
        equal(new String[0], temporary.toFile().list());
        return output;
    }

    public void computeExampleSquares() throws Exception {
        equal(SQUARES, java(0, "examples/Compute.java"));
    }

    public void triangleExampleDraws() throws Exception {
        equal("", java(0, "Triangle"));
        var image = ImageIO.read(new File("triangle.png"));
        equal(0xff000000, image.getRGB(5, 5));
        int[][] corners = {{256, 85, 16}, {60, 430, 8}, {451, 430, 0}};
        for (int[] corner : corners) {
            int pixel = image.getRGB(corner[0], corner[1]);
            for (int shift = 0; shift < 24; shift += 8) {
                int channel = pixel >> shift & 0xff;
                check(
                        shift == corner[2] ? channel > 240 : channel < 60,
                        Integer.toHexString(pixel));
            }
        }
    }

    public void exitsWithDevicesOpen() throws Exception {
        equal("", java(0, Leaver.class.getName()));
        equal("", java(3, Leaver.class.getName(), "in a pass"));
    }

    public void shadersThatAreDebuggedPrint() throws Exception {
        String output = java(0, Printer.class.getName());
        check(output.contains("six is 6"), output);
    }

    public void propertyNamesTheLibrary() throws Exception {
        equal(SQUARES, java(0, "-Dos.name=Plan9", "-Dpawl.library=lib/libpawl.so", "Compute"));
        String output = java(1, "-Dpawl.library=absent.so", "Compute");
        check(output.contains("UnsatisfiedLinkError") && output.contains("absent.so"), output);
    }

    public void otherPlatformsAreToldWhatToDo() throws Exception {
        String output = java(1, "-Dos.name=Plan9", "Compute");
        check(
                output.contains("no libpawl.so for plan9-amd64. Name one with -Dpawl.library"),
                output);
    }

    public void jarIsANamedModuleWithLicences() throws Exception {
        Module module = Device.class.getModule();
        equal("pawl", module.getName());
        check(
                module.getPackages().stream().allMatch(name -> name.startsWith("pawl")),
                "A foreign package");
        for (String name : List.of("LICENSE", "licenses/Apache-2.0")) {
            check(Device.class.getResource("/META-INF/" + name) != null, name);
        }
    }
}
