#include "cub.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace {

void check(cudaError_t error) {
    if (error != cudaSuccess) throw error;
}

struct Memory {
    uint32_t *words = nullptr;
    explicit Memory(size_t size) { check(cudaMalloc(&words, size)); }
    Memory(const Memory &) = delete;
    ~Memory() { cudaFree(words); }
};

void measure(enum work work, const uint32_t *items, uint32_t count, uint32_t runs, bool as_graph, double *times,
             uint32_t time_count) {
    const size_t size = count * sizeof *items;
    const Memory input(size), output(size), values(size), sorted_values(size);
    check(cudaMemcpy(input.words, items, size, cudaMemcpyHostToDevice));
    check(cudaMemcpy(values.words, items, size, cudaMemcpyHostToDevice));
    cudaStream_t stream;
    check(cudaStreamCreate(&stream));

    size_t scratch_size = 0;
    const auto run = [&](void *scratch) {
        if (work == REDUCE) return cub::DeviceReduce::Sum(scratch, scratch_size, input.words, output.words, count, stream);
        if (work == SCAN)
            return cub::DeviceScan::ExclusiveSum(scratch, scratch_size, input.words, output.words, count, stream);
        return cub::DeviceRadixSort::SortPairs(scratch, scratch_size, input.words, output.words, values.words,
                                               sorted_values.words, count, 0, 32, stream);
    };
    check(run(nullptr));
    const Memory scratch(scratch_size);
    const auto run_all = [&] {
        for (uint32_t i = 0; i < runs; i++) check(run(scratch.words));
    };
    run_all();

    cudaGraph_t graph;
    cudaGraphExec_t launchable;
    check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    run_all();
    check(cudaStreamEndCapture(stream, &graph));
    check(cudaGraphInstantiate(&launchable, graph));

    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    for (uint32_t i = 0; i < time_count; i++) {
        float milliseconds = 0;
        check(cudaEventRecord(start, stream));
        if (as_graph) check(cudaGraphLaunch(launchable, stream));
        else run_all();
        check(cudaEventRecord(end, stream));
        check(cudaEventSynchronize(end));
        check(cudaEventElapsedTime(&milliseconds, start, end));
        times[i] = milliseconds * 1e-3 / runs;
    }
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(end));
    check(cudaGraphExecDestroy(launchable));
    check(cudaGraphDestroy(graph));
    check(cudaStreamDestroy(stream));
}

} // namespace

const char *time_cub(enum work work, const uint32_t *items, uint32_t count, uint32_t runs, bool as_graph, double *times,
                     uint32_t time_count) {
    try {
        measure(work, items, count, runs, as_graph, times, time_count);
        return nullptr;
    } catch (cudaError_t error) {
        return cudaGetErrorString(error);
    }
}
