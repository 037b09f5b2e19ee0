package pawl;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Reads and writes the members of C structs, for the generated classes. */
final class Structs {
    /** All memory, for following pawl's own pointers. */
    @SuppressWarnings("restricted")
    private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /** Any handle that it finds is borrowed from {@code owner}. */
    interface Reader<T> {
        T read(MemorySegment memory, long at, @Nullable Handle owner);
    }

    interface Writer<T> {
        void write(MemorySegment memory, long at, T value);
    }

    private Structs() {}

    static long offset(StructLayout struct, String field) {
        return struct.byteOffset(MemoryLayout.PathElement.groupElement(field));
    }

    static int uint8(int value) {
        if (value >>> Byte.SIZE != 0) {
            throw new IllegalArgumentException(value + " is not from 0 to 255.");
        }
        return value;
    }

    static int count(int value, String name) {
        if (value < 0) {
            throw new IllegalArgumentException(
                    "%s is %d, but must be 0 or more.".formatted(name, value));
        }
        return value;
    }

    /** From its position to its limit. A new one is big-endian, which would garble every number. */
    static MemorySegment bytes(ByteBuffer buffer) {
        if (buffer.order() != ByteOrder.nativeOrder()) {
            throw new IllegalArgumentException(
                    "The ByteBuffer is not in the GPU's byte order. Call"
                        + " order(ByteOrder.nativeOrder()) before using it, and on each slice.");
        }
        return MemorySegment.ofBuffer(buffer);
    }

    static @Nullable String string(MemorySegment pointer) {
        return pointer.address() == 0 ? null : MEMORY.getString(pointer.address());
    }

    static <T> @Nullable T pointee(
            MemorySegment pointer, Reader<T> reader, @Nullable Handle owner) {
        return pointer.address() == 0 ? null : reader.read(MEMORY, pointer.address(), owner);
    }

    static <T> List<T> list(
            MemorySegment pointer,
            long count,
            long size,
            Reader<T> reader,
            @Nullable Handle owner) {
        return list(MEMORY, pointer.address(), count, size, reader, owner);
    }

    static <T> List<T> list(
            MemorySegment memory,
            long at,
            long count,
            long size,
            Reader<T> reader,
            @Nullable Handle owner) {
        List<T> list = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            list.add(reader.read(memory, at + i * size, owner));
        }
        return Collections.unmodifiableList(list);
    }

    /** Unlike List.copyOf, this keeps the nulls that stand for empty slots. */
    static <T> List<T> copyOf(List<T> list) {
        return Collections.unmodifiableList(new ArrayList<>(list));
    }

    /** Fills an array of {@code length} zeroed elements. A null leaves its element empty. */
    static <T> void put(
            MemorySegment memory,
            long at,
            String name,
            int length,
            List<T> list,
            long size,
            Writer<T> writer) {
        if (list.size() > length) {
            throw new IllegalArgumentException(
                    "%s has %d elements, and may have %d.".formatted(name, list.size(), length));
        }
        for (int i = 0; i < list.size(); i++) {
            if (list.get(i) != null) {
                writer.write(memory, at + i * size, list.get(i));
            }
        }
    }

    /** Puts as much of the text as fits into a zeroed array of chars. */
    static void putText(MemorySegment chars, String text) {
        MemorySegment bytes = MemorySegment.ofArray(text.getBytes(StandardCharsets.UTF_8));
        MemorySegment.copy(bytes, 0, chars, 0, Math.min(bytes.byteSize(), chars.byteSize() - 1));
    }
}
