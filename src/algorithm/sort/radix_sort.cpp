#include "algorithm/sort/radix_sort.hpp"

#include <climits>
#include <utility>

namespace clkit::detail {
namespace {

std::uint64_t bits_to_flip(const ElementType& key, Order order) {
    const bool is_signed_integer = key.scalar == Scalar::i32 || key.scalar == Scalar::i64;
    const std::uint64_t sign = is_signed_integer ? std::uint64_t{1} << (key.size * CHAR_BIT - 1) : 0;
    return order == Order::descending ? ~sign : sign;
}

std::string_view single_launch_file(KernelPath path) {
    switch (path) {
        case KernelPath::nvidia: return "algorithm/sort/nvidia/single.cl";
        case KernelPath::cpu: return "algorithm/sort/cpu/single.cl";
        default: return "algorithm/sort/portable/single.cl";
    }
}

/// The size of the positions of `capacity` values, in the workspace.
std::size_t index_bytes(std::size_t capacity) {
    constexpr std::size_t alignment = RadixSort::workspace_alignment;
    return divide_rounding_up(capacity * sizeof(cl_uint), alignment) * alignment;
}

std::size_t counting_groups(const CountingTuning& tuning, std::size_t count) {
    const std::size_t rows = divide_rounding_up(count, warp_width);
    return count <= tuning.max_dealt_count ? std::min(rows, tuning.compute_units) : rows;
}

}  // namespace

RadixSort::RadixSort(const Context& context, const ElementType& key, std::size_t value_size)
    : context_{context},
      value_size_{value_size},
      carried_{key, value_size > max_carried_value_bytes ? sizeof(cl_uint) : value_size},
      tuning_{sort_tuning(context, {key.size, carried_.value_size})} {}

void RadixSort::build_all_kernels() const {
    runner().build_all_kernels();
    static_cast<void>(single_launch_kernel());
    if (tuning_.counting.max_count != 0) {
        static_cast<void>(counting_kernel());
    }
    if (tuning_.merge.max_count != 0) {
        static_cast<void>(merge_kernel());
    }
    if (gathers_values()) {
        static_cast<void>(move_kernel(value_size_));
    }
}

std::size_t RadixSort::workspace_bytes(std::size_t capacity) const {
    return (gathers_values() ? 2 * index_bytes(capacity) : 0) +
           (is_single_launch(capacity) ? 0 : runner().workspace_bytes(capacity));
}

bool RadixSort::sorts_in_place(std::size_t capacity) const noexcept {
    return is_single_launch(capacity) && !gathers_values();
}

Parity RadixSort::sort(const SortRequest& request, const Records& even, const Records& odd,
                       const Bytes& workspace) const {
    if (request.capacity <= 1 || request.bit_count == 0) {
        return Parity::even;
    }
    if (gathers_values()) {
        return sort_and_gather(request, even, odd, workspace);
    }
    run_passes(request, {even, odd, even}, workspace);
    return ends_in_first(request) ? Parity::odd : Parity::even;
}

void RadixSort::argsort(const SortRequest& request, const Bytes& keys, const Records& result,
                        const Records& spare, const Bytes& workspace) const {
    const Records source{keys, no_bytes(context_)};
    run_passes(request, ends_in_first(request) ? Route{source, result, spare} : Route{source, spare, result},
               workspace);
}

void RadixSort::copy(const SortRequest& request, const Records& from, const Records& to) const {
    move(request, from.keys, to.keys, carried_.key.size, no_bytes(context_));
    if (value_size_ != 0) {
        move(request, from.values, to.values, value_size_, no_bytes(context_));
    }
}

bool RadixSort::is_single_launch(std::size_t capacity) const noexcept {
    return capacity <= tuning_.single.size();
}

bool RadixSort::ends_in_first(const SortRequest& request) const noexcept {
    return !is_single_launch(request.capacity) && pass_count(request.bit_count) % 2 == 1;
}

void RadixSort::run_passes(const SortRequest& request, const Route& route, const Bytes& workspace) const {
    // Where equal keys are identical and have no values, the order of the input leaves no trace.
    const bool is_order_lost =
        value_size_ == 0 && !carried_.has_float_keys() && request.bit_count == carried_.key.size * CHAR_BIT;
    const bool counts_places = request.capacity <= tuning_.counting.max_count;
    const Bytes memory = counts_places ? barrier_workspace(context_) : workspace;
    const Passes passes{route,
                        request.counter,
                        memory,
                        {.flip = bits_to_flip(carried_.key, request.order),
                         .capacity = static_cast<std::uint32_t>(request.capacity),
                         .is_indirect = !request.counter.empty(),
                         .first_bit = static_cast<std::uint32_t>(request.first_bit),
                         .bit_count = static_cast<std::uint32_t>(request.bit_count),
                         .may_reorder = is_order_lost}};
    if (counts_places) {
        passes.whole(route.source, route.second)
            .launch(counting_kernel(), Range::groups(counting_groups(tuning_.counting, request.capacity)));
    } else if (is_single_launch(request.capacity)) {
        passes.whole(route.source, route.second).launch(single_launch_kernel(), Range::groups(1));
    } else if (request.capacity <= tuning_.merge.max_count && passes.count() > 1) {
        sort_tiles_and_merge(passes);
    } else {
        runner().run(passes);
    }
}

void RadixSort::sort_tiles_and_merge(const Passes& passes) const {
    const std::size_t capacity = passes.arguments.capacity;
    // The tiles go to the side from which the merges end in the result.
    const Records* from = &passes.result();
    const Records* to = &passes.spare();
    for (std::size_t run = tuning_.single.size(); run < capacity; run *= tuning_.merge.ways) {
        std::swap(from, to);
    }
    passes.whole(passes.route.source, *from)
        .launch(single_launch_kernel(), Range::groups(tuning_.single.tiles_in(capacity)));

    const Kernel merge = merge_kernel();
    const Range groups = Range::groups(divide_rounding_up(capacity, tuning_.merge.group_size));
    for (std::size_t run = tuning_.single.size(); run < capacity; run *= tuning_.merge.ways) {
        passes.whole(*from, *to).launch(merge, groups, run);
        std::swap(from, to);
    }
}

Parity RadixSort::sort_and_gather(const SortRequest& request, const Records& even, const Records& odd,
                                  const Bytes& workspace) const {
    const std::size_t size = index_bytes(request.capacity);
    const Records source{even.keys, no_bytes(context_)};
    const Records first{odd.keys, workspace.slice(0, size)};
    const Records second{even.keys, workspace.slice(size, size)};
    run_passes(request, {source, first, second}, workspace.slice(2 * size, workspace.size() - 2 * size));

    if (ends_in_first(request)) {
        move(request, even.values, odd.values, value_size_, first.values);
        return Parity::odd;
    }
    move(request, even.values, odd.values, value_size_, second.values);
    move(request, odd.values, even.values, value_size_, no_bytes(context_));
    return Parity::even;
}

void RadixSort::move(const SortRequest& request, const Bytes& from, const Bytes& to, std::size_t element_size,
                     const Bytes& indices) const {
    const std::size_t words = Words{element_size}.count;
    move_kernel(element_size)(Range::groups(tuning_.move.tiles_in(request.capacity * words)),
                              from_start(from), from.offset_bytes(), from_start(to), to.offset_bytes(), words,
                              !indices.empty(), from_start(indices), indices.offset_bytes(), request.capacity,
                              !request.counter.empty(), from_start(request.counter),
                              request.counter.offset_bytes());
}

const PassRunner& RadixSort::runner() const {
    if (!runner_) {
        runner_ = tuning_.path == KernelPath::nvidia ? make_onesweep(context_, carried_, tuning_)
                  : tuning_.path == KernelPath::cpu  ? make_cpu_buckets(context_, carried_, tuning_)
                                                     : make_chunked(context_, carried_, tuning_);
    }
    return *runner_;
}

Kernel RadixSort::single_launch_kernel() const {
    return builtin_kernel(context_, single_launch_file(tuning_.path), "sort_one_tile",
                          carried_.defines(tuning_.single));
}

Kernel RadixSort::counting_kernel() const {
    return builtin_kernel(context_, "algorithm/sort/nvidia/counting.cl", "sort_by_counting",
                          carried_.defines(tuning_.counting.tile));
}

Kernel RadixSort::merge_kernel() const {
    return builtin_kernel(context_, "algorithm/sort/nvidia/merge.cl", "merge_runs",
                          carried_.defines({.group_size = tuning_.merge.group_size})
                              .define("WAYS", static_cast<int>(tuning_.merge.ways)));
}

Kernel RadixSort::move_kernel(std::size_t element_size) const {
    return builtin_kernel(context_, "algorithm/sort/move.cl", "move_elements",
                          tuning_.move.defines().define("WORD", Words{element_size}.type()));
}

}  // namespace clkit::detail
