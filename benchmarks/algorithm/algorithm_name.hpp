// What a peer is asked to do. The functions that make each Job say what its arrays hold.
#pragma once

namespace bench {

enum class Algorithm {
    compact,
    compact_if,
    partition,
    unique,
    run_lengths,
    reduce_by_key,
    scan_by_key,
    argmax,
    histogram,
    merge,
    lower_bound,
    top_k,
    nth_element,
    gather,
    scatter,
    segmented_sort,
    segmented_sum,
    segmented_scan,
};

}  // namespace bench
