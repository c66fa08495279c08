// The last step as a pass of its own, after kernels whose work-items do not see a whole pixel and its centre.
#include "finish.cl"

kernel void finish_sums(global const float4* restrict source, global float4* restrict sums, ulong count,
                        float2 parameters) {
    const size_t index = get_global_id(0);
    if (index < count) {
        sums[index] = finished(FINISH, sums[index], source[index], parameters);
    }
}
