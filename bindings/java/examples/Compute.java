import pawl.*;

import java.util.Arrays;

public class Compute {
    static final String SQUARE =
            """
            #version 450
            layout(local_size_x = 8) in;
            layout(binding = 0) buffer Numbers { uint numbers[]; };
            void main() { numbers[gl_GlobalInvocationID.x] *= numbers[gl_GlobalInvocationID.x]; }
            """;

    public static void main(String[] args) {
        int[] data = {1, 2, 3, 4, 5, 6, 7, 8};
        try (Device gpu = Device.create();
                Frame frame = gpu.beginFrame()) {
            var numbers = gpu.createBuffer(new BufferDesc().usage(BufferUsage.STORAGE).data(data));
            var shader = gpu.createShader(GlslStage.COMPUTE, SQUARE);
            var square = gpu.createPipeline(new PipelineDesc().compute(shader));

            frame.compute(
                    pass -> {
                        pass.bindPipeline(square);
                        pass.bindBuffer(square.slot("Numbers"), numbers);
                        pass.dispatch(1, 1, 1);
                    });
            Ticket result = frame.readBuffer(numbers);
            frame.submit();
            result.read(data);
        }
        System.out.println(Arrays.toString(data));
    }
}
