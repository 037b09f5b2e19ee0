#version 450
// Counts items into bins. A group keeps the first bins in shared memory, and adds them to the result once.
#include "job.glsl"

SLOT(2) readonly buffer Items { uint items[]; };
SLOT(3) restrict buffer Bins { uint bins[]; };

const uint SHARED_BINS = 4096, NO_BIN = 0xffffffffu;
shared uint shared_bins[SHARED_BINS];

uint bin_of(uint item) {
    float place = (uintBitsToFloat(item) - uintBitsToFloat(job.lower)) * uintBitsToFloat(job.width);
    bool is_finite = (item & 0x7fffffffu) < 0x7f800000u; // by its bits, since a driver may assume so
    uint of_float = is_finite && place >= 0 && place < float(job.bins) ? uint(place) : NO_BIN;
    bool is_below = TYPE == INT ? int(item) < int(job.lower) : item < job.lower;
    return TYPE == FLOAT ? of_float : is_below ? NO_BIN : (item - job.lower) / job.width;
}

void main() {
    uint count = item_count(), tiles = tiles_per_group(count), shared_count = min(job.bins, SHARED_BINS);
    for (uint tile = 0; tile < tiles; tile++) {
        uint first = (gl_WorkGroupID.x * tiles + tile) * TILE + ME, loaded[ITEMS];
        EACH(i, ITEMS) loaded[i] = items[within(first + i * THREADS, count)];
        EACH(i, ITEMS) {
            uint bin = first + i * THREADS < count ? bin_of(loaded[i]) : NO_BIN;
            if (bin < shared_count) atomicAdd(shared_bins[bin], 1);
            else if (bin < job.bins) atomicAdd(bins[bin], 1);
        }
    }
    barrier();
    for (uint bin = ME; bin < shared_count; bin += THREADS) {
        if (shared_bins[bin] != 0) atomicAdd(bins[bin], shared_bins[bin]);
    }
}
