#version 450
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Result { int values[]; } result;
layout(binding = 1) uniform Given { int large, divisor, negative; float nan, infinite, mixed; } given;
layout(binding = 2) buffer Counts { ivec3 sums; } counts;
shared int total;

// Optimised, each of these returns is a branch from a switch out of its loop.
int search(int count) {
    for (int i = 0; i < count; i++) {
        switch (i) {
        case 0:
        case 1:
            switch (i + count) {
            default: continue;
            case 6: break;
            }
        case 4: if (count > 4) return 70 + i;
        }
    }
    return -1;
}

void main() {
    int n = 0;
    result.values[n++] = given.large % given.divisor;
    result.values[n++] = given.negative >> 1;
    result.values[n++] = int(uint(given.negative) >> 1);
    result.values[n++] = int(uint(given.negative) / uint(given.divisor));
    result.values[n++] = int(min(uint(given.negative), 9u));
    result.values[n++] = findMSB(uint(given.negative));
    result.values[n++] = findMSB(given.negative);
    result.values[n++] = bitCount(uint(given.negative)) - 40 < 0 ? 1 : 0;
    result.values[n++] = bitfieldExtract(given.negative, 1, 4);
    result.values[n++] = isnan(given.nan) ? 1 : 0;
    result.values[n++] = isnan(given.infinite) ? 1 : 0;
    result.values[n++] = all(isinf(vec2(given.infinite, -given.infinite))) ? 1 : 0;
    result.values[n++] = given.nan != given.mixed ? 1 : 0;
    result.values[n++] = any(notEqual(vec2(given.mixed), vec2(given.mixed, 1))) ? 1 : 0;
    float whole, fraction = modf(given.mixed, whole);
    result.values[n++] = int(whole * 1000 + fraction * 100);
    int table[3] = {10, 20, 30};
    result.values[n++] = table[given.negative];
    atomicMin(total, given.negative);
    memoryBarrierShared();
    barrier();
    atomicCompSwap(total, given.negative, -3);
    result.values[n++] = total;
    int sum = 0;
    for (int i = 0; i < given.divisor; i++) {
        switch (i) {
        case 2: break;
        case 0: sum += 1;
        default: sum += 100;
        case 1: sum += 10; break;
        case 3: continue;
        }
        sum += 1000;
    }
    result.values[n++] = sum;
    result.values[n++] = search(given.divisor);
    atomicAdd(counts.sums.z, given.negative);
    result.values[n++] = atomicAdd(counts.sums[given.divisor - 3], 1);
    result.values[n++] = int(outerProduct(vec2(1, given.mixed), vec3(1, 2, given.negative))[2].y);
}
