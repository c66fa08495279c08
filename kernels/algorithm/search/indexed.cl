// Searching through an index of the keys, which pays when there are many needles. A binary search takes a
// cache line for nearly every step. Here the first steps stay in local memory, and each later line decides
// several.
//
// An entry of the index is the last key of a block. The root's entries are a binary tree of ROOT_LEVELS,
// stored level by level so that its first steps have no bank conflicts. Each of the `levels` below it divides
// a block into NODE_KEYS, and the smallest blocks have LEAF_KEYS.
#include "bounds.cl"

#define ROOT_KEYS (1 << ROOT_LEVELS)

typedef union {
    CLKIT_DETAIL_JOIN(needles_type, NODE_KEYS) all;
    needles_type keys[NODE_KEYS];
} IndexNode;

/// The keys in a block of the root, of which `root_blocks` are in use.
#define INDEX_PARAMETERS global uchar *entries, uint root_stride, uint root_blocks, uint levels

/// One work-item for each of `entry_count` entries. The kernel takes the needles only to share a program.
kernel void make_index(SEARCH_PARAMETERS, INDEX_PARAMETERS, uint entry_count) {
    const ulong key_count = LENGTH(key_count);
    if (get_global_id(0) >= entry_count || key_count == 0) {
        return;
    }
    ulong block = get_global_id(0);
    ulong stride = root_stride;
    if (block < ROOT_KEYS) {
        // Node n has the children 2n and 2n + 1, and there is no node 0.
        const uint node = max((uint)block, 1u);
        const uint below = ROOT_LEVELS - (32 - clz(node));
        block = ((2 * node + 1) << below) - ROOT_KEYS - 1;
    } else {
        block -= ROOT_KEYS;
        stride /= NODE_KEYS;
        for (ulong blocks = root_blocks * NODE_KEYS; block >= blocks; blocks *= NODE_KEYS) {
            block -= blocks;
            stride /= NODE_KEYS;
        }
    }
    VIEW(needles_type, entries, 0)
    [get_global_id(0)] = READ(keys, min((block + 1) * stride, key_count) - 1, 0);
}

CLKIT_INLINE void search_root(local const needles_type* root, uint root_blocks,
                              const needles_type sought[ITEMS], uint blocks[ITEMS]) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        uint node = 1;
#pragma unroll
        for (uint level = 0; level < ROOT_LEVELS; ++level) {
            node = 2 * node + lies_below_bound(root[node], sought[i]);
        }
        blocks[i] = min(node - ROOT_KEYS, root_blocks - 1);
    }
}

/// Goes from each block to one of its parts. A node's last key decides nothing.
CLKIT_INLINE void search_level(global const IndexNode* nodes, const needles_type sought[ITEMS],
                               uint blocks[ITEMS]) {
#pragma unroll
    for (uint i = 0; i < ITEMS; ++i) {
        IndexNode node;
        node.all = nodes[blocks[i]].all;
        blocks[i] *= NODE_KEYS;
#pragma unroll
        for (uint key = 0; key < NODE_KEYS - 1; ++key) {
            blocks[i] += lies_below_bound(node.keys[key], sought[i]);
        }
    }
}

/// Groups take the tiles of needles in turn.
TILE_KERNEL void find_indexed_bounds(SEARCH_PARAMETERS, INDEX_PARAMETERS) {
    local needles_type root[ROOT_KEYS];
    const uint key_count = LENGTH(key_count);
    const ulong needle_count = LENGTH(needle_count);
    for (uint node = item_id(); node < ROOT_KEYS && key_count > 0; node += GROUP_SIZE) {
        root[node] = VIEW(const needles_type, entries, 0)[node];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (ulong first = (ulong)get_group_id(0) * TILE; first + item_id() < needle_count;
         first += (ulong)get_num_groups(0) * TILE) {
        const uint length = tile_length(first, needle_count);
        needles_type sought[ITEMS];
        load_needles(ARGUMENTS(needles), first, length, sought);
        uint low[ITEMS] = {0};
        if (key_count > 0) {
            search_root(root, root_blocks, sought, low);
            global const IndexNode* nodes = VIEW(const IndexNode, entries, ROOT_KEYS * sizeof(needles_type));
            for (uint level = 0, count = root_blocks; level < levels; ++level, count *= NODE_KEYS) {
                search_level(nodes, sought, low);
                nodes += count;
            }
#pragma unroll
            for (uint i = 0; i < ITEMS; ++i) {
                low[i] = min(low[i], (key_count - 1) / LEAF_KEYS) * LEAF_KEYS;
            }
            search_keys(ARGUMENTS(keys), key_count - 1, LEAF_KEYS - 1, sought, low);
            const needles_type last_key = READ(keys, key_count - 1, 0);
#pragma unroll
            for (uint i = 0; i < ITEMS; ++i) {
                low[i] = lies_below_bound(last_key, sought[i]) ? key_count : min(low[i], key_count);
            }
        }
        FOR_STRIPED_BELOW(i, length, ELEMENTS(uint, places)[first + striped(i)] = low[i])
    }
}
