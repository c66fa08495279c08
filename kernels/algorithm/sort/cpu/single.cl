// A whole sort of at most one tile by one work-item. The destination may be the source.
#include "tile_sort.cl"

TILE_KERNEL void sort_one_tile(PASS_PARAMETERS) {
    CLKIT_DETAIL_GUARD_LONE_ITEM(GROUP_SIZE);
    sort_tile(0, count_of(pass, counter), PASS_ARGUMENTS);
}
