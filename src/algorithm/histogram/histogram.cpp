#include <clkit/algorithm/histogram.hpp>

#include <clkit/algorithm/copy.hpp>
#include <clkit/core/backends.hpp>

#include "algorithm/elements.hpp"
#include "core/builtin/tuning.hpp"
#include "core/driver/type_names.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

namespace clkit::detail {
namespace {

/// Above this, a float cannot name every bin.
constexpr std::size_t max_range_bins = std::size_t{1} << std::numeric_limits<float>::digits;

/// The kernel counts a run in 32 bits.
constexpr std::size_t max_run = std::size_t{1} << 31;

/// Bins in local memory pay for themselves from this many items for each.
constexpr std::size_t min_items_per_local_bin = 2;

/// Drivers keep up to this part of the local memory for themselves.
constexpr std::size_t reserved_local_divisor = 16;

constexpr std::size_t kibibyte = 1024;

/// What the public function calls itself and its arguments.
struct Names {
    std::string_view function;
    std::string_view keys;
    std::string_view values;
    std::string_view sums;
};

/// A sample's bin is (sample - low) * per_unit, rounded down.
struct Scale {
    double low = 0;
    double high = 0;
    double per_unit = 0;
};

/// How the items are shared out.
struct Plan {
    std::size_t run;        ///< Items for each work-group.
    std::size_t copies;     ///< Of the bins in local memory; 0 to add straight to global memory.
    bool is_alone = false;  ///< One work-item does it all.
};

void check_operands(const Binning& binning, const Names& names) {
    const Context& context = binning.sums.region.context;
    const OperandChecks require{names.function, context};
    const Operand keys{names.keys, binning.keys};
    const Operand values{names.values, binning.values};
    const Operand sums{names.sums, binning.sums};
    require.same_size(keys, values);
    require.readable(sums);
    require.writable(sums);
    for (const Operand& input : {keys, values}) {
        require.readable(input);
        require.apart(input, sums);
    }
    require.computable(keys);
    if (binning.sums.type.scalar == Scalar::f64 &&
        atomic_backend(context, AtomicOperation::add, AtomicType::f64) == AtomicBackend::none) {
        require.refuse("'{}' holds doubles, but {} lacks cl_khr_fp64 or cl_khr_int64_base_atomics. Use float",
                       names.sums, context.device().name());
    }
}

/// The kernel computes in the samples' type `Real`, so the range must make sense in that type.
template <class Real>
Scale scale_of(const HistogramRange& range, std::size_t bins) {
    if (bins > max_range_bins) {
        throw ArgumentError{
            fmt::format("histogram: {} bins exceed the limit of {} for a range. Compute indices instead",
                        bins, max_range_bins)};
    }
    const auto fits = [](double number) { return std::abs(number) <= std::numeric_limits<Real>::max(); };
    if (fits(range.low) && fits(range.high)) {
        const double low = static_cast<Real>(range.low);
        const double high = static_cast<Real>(range.high);
        if (low < high && fits(high - low) && fits(static_cast<double>(bins) / (high - low))) {
            return {low, high, static_cast<double>(bins) / (high - low)};
        }
    }
    throw ArgumentError{
        fmt::format("histogram: the range from {} to {} must be finite and rising, with a width that {} can "
                    "divide into {} bins",
                    range.low, range.high, type_name(element_type_of<Real>()), bins)};
}

Plan plan_for(const Binning& binning, const HistogramShape& shape) {
    const Context& context = binning.sums.region.context;
    const HistogramDefaults& table = defaults(context).histogram;
    const DeviceLimits& limits = context.device().limits();
    const std::size_t step = shape.group_size * shape.items;
    const std::size_t share =
        divide_rounding_up(binning.keys.size(), limits.compute_units * shape.groups_per_unit);
    const std::size_t run =
        std::min(divide_rounding_up(share, step) * step, shape.group_size * table.max_items);
    const std::size_t items_per_bin = std::min(run, binning.keys.size()) / binning.sums.size();
    const std::size_t local_bytes =
        limits.local_memory_bytes - limits.local_memory_bytes / reserved_local_divisor;
    if (binning.sums.region.bytes > local_bytes || items_per_bin < min_items_per_local_bin) {
        const bool is_alone =
            limits.compute_units <= table.max_units_to_work_alone && binning.keys.size() <= max_run;
        return {is_alone ? binning.keys.size() : run, 0, is_alone};
    }
    const std::size_t copies_bytes = std::min(shape.copies_kib * kibibyte, local_bytes);
    const std::size_t copies =
        std::min({copies_bytes / binning.sums.region.bytes, table.max_copies, items_per_bin});
    return {run, std::bit_floor(std::max<std::size_t>(copies, 1))};
}

BuildOptions kernel_options(const Binning& binning, const HistogramShape& shape, const Plan& plan) {
    const Scalar key = binning.keys.type.scalar;
    const Scalar value = binning.sums.type.scalar;
    BuildOptions options;
    if (value == Scalar::f32 || value == Scalar::f64) {
        const std::string add = value == Scalar::f32 ? "clkit_atomic_add_f32" : "clkit_atomic_add_f64";
        options.define("ADD_GLOBAL", add).define("ADD_LOCAL", add + "_local");
    } else {
        options.define("ADD_GLOBAL", "atomic_add").define("ADD_LOCAL", "atomic_add");
    }
    return options.define("KEY", type_name(binning.keys.type))
        .define("VALUE", type_name(binning.sums.type))
        .define("SAMPLES", key == Scalar::f32 || key == Scalar::f64)
        .define("REAL", key == Scalar::f64 ? "double" : "float")
        .define("TABLE", plan.copies > 0)
        .define("ALONE", plan.is_alone)
        .define("GROUP_SIZE", static_cast<int>(shape.group_size))
        .define("ITEMS", static_cast<int>(shape.items));
}

void add_by_key(const Binning& binning, const Scale& scale) {
    if (binning.keys.size() == 0 || binning.sums.size() == 0) {
        return;
    }
    const Context& context = binning.sums.region.context;
    const HistogramShape shape = tuned_to_fit(context, defaults(context).histogram.shape);
    const Plan plan = plan_for(binning, shape);
    const Kernel kernel = builtin_kernel(context, "algorithm/histogram/histogram.cl", "sum_by_key",
                                         kernel_options(binning, shape, plan));
    const Local<cl_ulong> cells{std::max<std::size_t>(
        divide_rounding_up(plan.copies * binning.sums.region.bytes, sizeof(cl_ulong)), 1)};
    kernel(Range::groups(divide_rounding_up(binning.keys.size(), plan.run)), buffer_of(binning.keys),
           binning.keys.region.offset, buffer_of(binning.values), binning.values.region.offset,
           binning.keys.size(), plan.run, buffer_of(binning.sums), binning.sums.region.offset,
           binning.sums.size(), scale.low, scale.high, scale.per_unit, cells, plan.copies);
}

}  // namespace

void scatter_add(const Binning& binning) {
    check_operands(binning, {"scatter_add", "indices", "values", "destination"});
    add_by_key(binning, {});
}

void histogram(const Binning& binning, const std::optional<HistogramRange>& range) {
    check_operands(binning, {"histogram", range ? "samples" : "indices", "weights", "bins"});
    Scale scale;
    if (range) {
        scale = binning.keys.type.scalar == Scalar::f64 ? scale_of<double>(*range, binning.sums.size())
                                                        : scale_of<float>(*range, binning.sums.size());
    }
    fill(bytes_of(binning.sums), std::byte{0});
    add_by_key(binning, scale);
}

}  // namespace clkit::detail
