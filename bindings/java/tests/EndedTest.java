import pawl.*;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Calls every method of every handle after its device has closed, which also links each of them.
 */
final class EndedTest extends Suite {
    /** These make no call that could be refused. */
    private static final Set<String> QUIET =
            Set.of(
                    "close",
                    "id",
                    "whole",
                    "pickTarget",
                    "pickNodeTarget",
                    "equals",
                    "hashCode",
                    "toString");

    private final Map<Class<?>, Object> samples =
            new HashMap<>(
                    Map.of(
                            String.class,
                            Compute.SQUARE,
                            GlslStage.class,
                            GlslStage.COMPUTE,
                            GlslDesc.class,
                            new GlslDesc().stage(GlslStage.COMPUTE).source(Compute.SQUARE),
                            Duration.class,
                            Duration.ZERO,
                            List.class,
                            List.of(),
                            MemorySegment.class,
                            MemorySegment.ofArray(new int[1]),
                            ByteBuffer.class,
                            ByteBuffer.allocate(4).order(ByteOrder.nativeOrder()),
                            Runnable.class,
                            (Runnable) () -> {},
                            Consumer.class,
                            (Consumer<?>) _ -> {},
                            Function.class,
                            (Function<Arena, ?>) arena -> arena.allocate(4)));

    private Object sample(Class<?> type) throws Exception {
        if (samples.containsKey(type)) {
            return samples.get(type);
        } else if (type.isPrimitive()) {
            return Array.get(Array.newInstance(type, 1), 0);
        } else if (type.isArray()) {
            return Array.newInstance(type.componentType(), 1);
        } else if (type.isEnum()) {
            return type.getEnumConstants()[1];
        }
        var constructor = type.getConstructors()[0];
        return constructor.newInstance(samples(constructor.getParameterTypes()));
    }

    private Object[] samples(Class<?>[] types) throws Exception {
        Object[] values = new Object[types.length];
        for (int i = 0; i < types.length; i++) {
            values[i] = sample(types[i]);
        }
        return values;
    }

    private List<Handle> oneOfEach() {
        Graph graph = gpu.createGraph();
        Frame frame = gpu.beginFrame();
        var color = new FramebufferColorDesc().format(Format.RGBA8_UNORM);
        List<Handle> handles =
                new ArrayList<>(
                        List.of(
                                gpu,
                                frame,
                                graph,
                                graph.importBuffer(storage(1)),
                                storage(1),
                                target(1, 1),
                                square(),
                                gpu.createShader(GlslStage.COMPUTE, Compute.SQUARE),
                                gpu.createBundle(new BundleDesc().compute(true), _ -> {}),
                                gpu.createFramebuffer(
                                        new FramebufferDesc().width(1).height(1).colors(color)),
                                gpu.createPrimitive(new PrimitiveDesc().capacity(1)),
                                gpu.createRing(new RingDesc().size(1)),
                                gpu.createSurface(new SurfaceDesc().width(1).height(1)),
                                gpu.createTable(new TableDesc().count(1)),
                                gpu.createPicker(),
                                gpu.createSampler(),
                                gpu.createTimeline(),
                                gpu.createTrace(),
                                gpu.beginFrame().submit(),
                                frame.readBuffer(storage(1))));
        frame.copy(handles::add);
        return handles;
    }

    private static boolean callsPawl(Method method) {
        boolean isOfFuture =
                List.of(Future.class.getMethods()).stream()
                        .anyMatch(other -> other.getName().equals(method.getName()));
        return method.getDeclaringClass() != Object.class
                && !Modifier.isStatic(method.getModifiers())
                && !isOfFuture
                && !QUIET.contains(method.getName());
    }

    public void everyMethodThrows() throws Exception {
        List<Handle> handles = oneOfEach();
        handles.forEach(handle -> samples.put(handle.getClass(), handle));
        gpu.close();
        List<String> wrong = new ArrayList<>();
        for (Handle handle : handles) {
            for (Method method : handle.getClass().getMethods()) {
                if (callsPawl(method)) {
                    Object outcome;
                    try {
                        outcome = method.invoke(handle, samples(method.getParameterTypes()));
                    } catch (InvocationTargetException thrown) {
                        outcome = thrown.getCause();
                    }
                    if (!(outcome instanceof PawlException error
                            && error.rule().equals("handle.ended"))) {
                        wrong.add(method + " gave " + outcome);
                    }
                }
            }
        }
        check(wrong.isEmpty(), String.join("\n", wrong));
    }
}
