// The passes of a radix sort, and the interface of the ways to run them.
#pragma once

#include <clkit/algorithm/sort.hpp>

#include "algorithm/operands.hpp"
#include "algorithm/sort/tuning.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>

namespace clkit::detail {

constexpr std::size_t radix_bits = 8;
constexpr std::size_t radix = std::size_t{1} << radix_bits;

/// Keys and their values. Keys alone have empty values.
struct Records {
    Bytes keys;
    Bytes values;
};

/// The same as Pass in kernels/algorithm/sort/pass.cl, which describes the members.
struct PassArguments {
    std::uint64_t keys_from = 0;
    std::uint64_t keys_to = 0;
    std::uint64_t values_from = 0;
    std::uint64_t values_to = 0;
    std::uint64_t counter = 0;
    std::uint64_t workspace = 0;
    std::uint64_t flip = 0;
    std::uint32_t capacity = 0;
    std::uint32_t is_indirect = 0;
    std::uint32_t first_bit = 0;
    std::uint32_t bit_count = 0;
    std::uint32_t number = 0;
    std::uint32_t numbers_values = 0;
    std::uint32_t may_reorder = 0;
    std::uint32_t padding = 0;
};

/// A move of the records from one place to another, in the order of some of their keys' bits.
struct Pass {
    const Records& from;
    const Records& to;
    const Bytes& counter;
    const Bytes& workspace;
    PassArguments arguments;

    /// For a kernel with PASS_PARAMETERS, and then those for `more`.
    template <class... More>
    void launch(const Kernel& kernel, const Range& range, const More&... more) const {
        kernel(range, from_start(from.keys), from_start(to.keys), from_start(from.values),
               from_start(to.values), from_start(counter), from_start(workspace), arguments, more...);
    }
};

/// The first pass reads `source`, and the passes write to `first` and `second` in turn. `second` may be the
/// source. A source without values has the positions of its keys in their place.
struct Route {
    const Records& source;
    const Records& first;
    const Records& second;
};

/// An empty range of bits is one pass that finds all keys equal.
inline std::uint32_t pass_count(std::size_t bit_count) {
    return static_cast<std::uint32_t>(std::max<std::size_t>(divide_rounding_up(bit_count, radix_bits), 1));
}

/// A whole sort, as one pass for each digit from the lowest.
struct Passes {
    Route route;
    const Bytes& counter;
    const Bytes& workspace;
    /// With the bits of all passes, and without the places of the records.
    PassArguments arguments;

    [[nodiscard]] std::uint32_t count() const { return pass_count(arguments.bit_count); }
    /// Where the last pass writes.
    [[nodiscard]] const Records& result() const { return count() % 2 == 1 ? route.first : route.second; }
    /// The other side, which a single pass does not write.
    [[nodiscard]] const Records& spare() const { return count() % 2 == 1 ? route.second : route.first; }
    /// By all the bits.
    [[nodiscard]] Pass whole(const Records& from, const Records& to) const;
    [[nodiscard]] Pass pass(std::uint32_t number) const;
};

/// One way to sort, with its kernels.
class PassRunner {
public:
    virtual ~PassRunner() = default;

    /// Never less for a larger `capacity`.
    [[nodiscard]] virtual std::size_t workspace_bytes(std::size_t capacity) const = 0;
    /// For a runner that would otherwise build kernels when it first needs them.
    virtual void build_all_kernels() const {}
    /// Leaves in `passes.result()` what the passes would, by any way that writes only where they do.
    virtual void run(const Passes& passes) const = 0;
};

/// What decides the kernels' code: the type of the keys, and the size of the values that move with them.
struct RecordType {
    ElementType key;
    std::size_t value_size;

    [[nodiscard]] bool has_float_keys() const noexcept {
        return key.scalar == Scalar::f32 || key.scalar == Scalar::f64;
    }

    /// The defines of kernels/algorithm/sort/pass.cl and of `shape`.
    [[nodiscard]] BuildOptions defines(const TileShape& shape) const {
        const Words value{value_size == 0 ? sizeof(cl_uint) : value_size};
        BuildOptions options = shape.defines();
        options.define("KEY", Words{key.size}.type())
            .define("FLOAT_KEYS", has_float_keys())
            .define("VALUE", value.type())
            .define("VALUE_WORDS", value_size == 0 ? 0 : static_cast<int>(value.count));
        return options;
    }
};

/// One launch for each pass, on NVIDIA's GPUs.
std::unique_ptr<PassRunner> make_onesweep(const Context& context, const RecordType& type,
                                          const SortTuning& tuning);
/// From the highest digit down, until a bucket fits in a CPU's cache.
std::unique_ptr<PassRunner> make_cpu_buckets(const Context& context, const RecordType& type,
                                             const SortTuning& tuning);
/// Count, scan and scatter for each pass, on any other device.
std::unique_ptr<PassRunner> make_chunked(const Context& context, const RecordType& type,
                                         const SortTuning& tuning);

}  // namespace clkit::detail
