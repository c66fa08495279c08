#include <clkit/algorithm/histogram.hpp>

#include <clkit/algorithm/copy.hpp>
#include <clkit/core/backends.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/histogram/bin_scale.hpp"
#include "algorithm/inputs.hpp"
#include "core/builtin/tuning.hpp"
#include "core/driver/quirks.hpp"
#include "core/driver/type_names.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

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

/// A float sum of this many equal values is off by up to 6e-5 of itself. Longer chains use partial sums.
constexpr std::size_t max_chain = 4096;

/// The items for each partial sum, which is the mean length of a chain then.
constexpr std::size_t stretch = 256;

/// Up to this many partial sums are added by one group.
constexpr std::size_t max_last_partials = 1024;

/// A work-item's items under quirks::cuts_long_loops. Each may need a search for its bin and a
/// compare-and-swap loop, which in global memory also repeats for the additions of every other core.
constexpr std::size_t max_local_items_in_short_loops = 256;
constexpr std::size_t max_global_items_in_short_loops = 32;

constexpr std::size_t kibibyte = 1024;

/// What the public function calls itself and its arguments.
struct Names {
    std::string_view function;
    std::string_view keys;
    std::string_view values;
    std::string_view sums;
};

/// How the items are shared out.
struct Plan {
    std::size_t run;        ///< Items for each work-group.
    std::size_t copies;     ///< Of the bins in local memory; 0 to add straight to global memory.
    bool is_alone = false;  ///< One work-item does it all.
    bool has_partials = false;
};

void check_operands(const Binning& binning, const Names& names) {
    const Context& context = binning.sums.region.context;
    const InputChecks require{names.function, context};
    const NamedInput keys{names.keys, binning.keys};
    const NamedInput values = binning.values ? NamedInput{names.values, *binning.values} : keys;
    const Operand sums{names.sums, binning.sums};
    require.equal_sizes(keys, values);
    require.readable(sums);
    require.independent({keys, values}, {sums});
    require.computable({names.keys, binning.keys.stored()});
    if (binning.sums.type.scalar == Scalar::f64 &&
        atomic_backend(context, AtomicOperation::add, AtomicType::f64) == AtomicBackend::none) {
        require.refuse("'{}' holds doubles, but {} lacks cl_khr_fp64 or cl_khr_int64_base_atomics. Use float",
                       names.sums, context.device().name());
    }
}

/// The range's ends are rounded to the samples' type `Real`, and must make sense in it.
template <class Real>
BinScale scale_of(const Context& context, const HistogramRange& range, std::size_t bins) {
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
            return bin_scale(context.device(), static_cast<Real>(low), static_cast<Real>(high), bins);
        }
    }
    throw ArgumentError{
        fmt::format("histogram: the range from {} to {} must be finite and rising, with a width that {} can "
                    "divide into {} bins",
                    range.low, range.high, type_name(element_type_of<Real>()), bins)};
}

/// A run is whole stretches, and whole loads of a group.
std::size_t step_of(const HistogramShape& shape) {
    return std::lcm(shape.group_size * shape.items, stretch);
}

/// Float sums use partial sums if they may take more than `longest_chain` additions.
Plan plan_for(const Binning& binning, const HistogramShape& shape, std::size_t longest_chain) {
    const Context& context = binning.sums.region.context;
    const HistogramDefaults& table = defaults(context).histogram;
    const DeviceLimits& limits = context.device().limits();
    const std::size_t items = binning.keys.size();
    const std::size_t step = step_of(shape);
    const std::size_t share = divide_rounding_up(items, limits.compute_units * shape.groups_per_unit);
    const auto run_of = [&](std::size_t items_in_short_loops) {
        const std::size_t max_items =
            quirks::cuts_long_loops(context.device()) ? items_in_short_loops : table.max_items;
        return divide_rounding_up(std::min(share, shape.group_size * max_items), step) * step;
    };
    const auto is_too_long = [&](std::size_t chain) {
        return binning.sums.type.scalar == Scalar::f32 && chain > longest_chain;
    };
    const std::size_t run = run_of(max_local_items_in_short_loops);
    const std::size_t items_per_bin = std::min(run, items) / binning.sums.size();
    const std::size_t local_bytes =
        limits.local_memory_bytes - limits.local_memory_bytes / reserved_local_divisor;
    if (binning.sums.region.bytes > local_bytes || items_per_bin < min_items_per_local_bin) {
        const bool is_alone = limits.compute_units <= table.max_units_to_work_alone && items <= max_run;
        return {.run = is_alone ? items : run_of(max_global_items_in_short_loops),
                .copies = 0,
                .is_alone = is_alone,
                .has_partials = is_too_long(items)};
    }
    const std::size_t copies_bytes = std::min(shape.copies_kib * kibibyte, local_bytes);
    const std::size_t copies =
        std::min({table.max_copies, copies_bytes / binning.sums.region.bytes, items_per_bin});
    // A GPU spreads the items over so many groups and copies that a table's chains are short already.
    return {.run = run,
            .copies = std::bit_floor(std::max<std::size_t>(copies, 1)),
            .has_partials = shape.group_size == 1 && is_too_long(run)};
}

Defines kernel_defines(const Binning& binning, const BinScale& scale, const HistogramShape& shape,
                       const Plan& plan) {
    const Scalar value = binning.sums.type.scalar;
    Defines defines = bin_options(scale.method, binning.keys.type().scalar == Scalar::f64,
                                  Defines{{shape.group_size, shape.items}});
    if (value == Scalar::f32 || value == Scalar::f64) {
        const std::string type = value == Scalar::f32 ? "f32" : "f64";
        defines.define("SCATTER", "scatter_" + type)
            .define("ADD_GLOBAL", "clkit_atomic_add_" + type)
            .define("ADD_LOCAL", "clkit_atomic_add_" + type + "_local");
    } else {
        defines.define("SCATTER", "atomic_add")
            .define("ADD_GLOBAL", "atomic_add")
            .define("ADD_LOCAL", "atomic_add");
    }
    return defines.define("VALUE", type_name(binning.sums.type))
        .define("SAMPLES", is_float(binning.keys.type()))
        .define("PARTIALS", plan.has_partials)
        .define("STRETCH", stretch)
        .define("MAX_LAST_PARTIALS", max_last_partials)
        .define("TABLE", plan.copies > 0)
        .define("ALONE", plan.is_alone);
}

ComposedProgram program_for(const Binning& binning, const BinScale& scale, const HistogramShape& shape,
                            const Plan& plan) {
    ComposedProgram program{binning.sums.region.context, "algorithm/histogram/histogram.cl",
                            kernel_defines(binning, scale, shape, plan)};
    program.read("keys", binning.keys, type_name(binning.keys.type()));
    if (binning.values) {
        program.read("values", *binning.values, type_name(binning.sums.type));
    }
    return program;
}

/// With `clears`, the sums start from 0.
void add_by_key(const Binning& binning, const BinScale& scale, bool clears,
                std::size_t longest_chain = max_chain) {
    if (binning.keys.size() == 0 || binning.sums.size() == 0) {
        return clears ? fill(bytes_of(binning.sums), std::byte{}) : void();
    }
    const Context& context = binning.sums.region.context;
    HistogramShape shape = tuned_to_fit(context, defaults(context).histogram.shape);
    Plan plan{};
    std::optional<ComposedProgram> program;
    // It is built first, so that a mistake in an expression changes nothing.
    const Kernel kernel = fitted_kernel(shape, [&](const HistogramShape& tried) {
        plan = plan_for(binning, tried, longest_chain);
        return program.emplace(program_for(binning, scale, tried, plan)).kernel("sum_by_key");
    });
    if (clears) {
        fill(bytes_of(binning.sums), std::byte{});
    }
    const Length length = length_of(binning.keys, binning.values ? *binning.values : binning.keys);
    const Local<cl_ulong> cells{std::max<std::size_t>(
        divide_rounding_up(plan.copies * binning.sums.region.bytes, sizeof(cl_ulong)), 1)};
    const auto sum_by_key = [&](const Bytes& partial_bins, const Bytes& partial_values, std::size_t count) {
        program.value().launch(kernel, Range::groups(divide_rounding_up(binning.keys.size(), plan.run)),
                               length, plan.run, binning.sums, binning.sums.size(), scale.low, scale.high,
                               scale.least_per_unit, scale.most_per_unit, scale.slack, cells, plan.copies,
                               partial_bins, partial_values, count);
    };
    const std::size_t count = binning.keys.size() / step_of(shape) * (step_of(shape) / stretch);
    if (!plan.has_partials || count == 0) {
        return sum_by_key(no_bytes(context), no_bytes(context), 0);
    }

    const Elements partial_bins = scratch_elements(context, count, element_type_of<cl_ulong>());
    const Elements partial_values = scratch_elements(context, count, element_type_of<float>());
    if (length.counter) {
        // The stretches past the count get no bin.
        fill(bytes_of(partial_bins), ~std::byte{});
    }
    sum_by_key(bytes_of(partial_bins), bytes_of(partial_values), count);
    if (count > max_last_partials) {
        return add_by_key({partial_bins, partial_values, binning.sums}, {}, false, max_last_partials);
    }
    launch(program.value().kernel("add_last_partials"), Range::groups(1), bytes_of(partial_bins),
           bytes_of(partial_values), count, binning.sums, binning.sums.size());
}

}  // namespace

void scatter_add(const Binning& binning) {
    check_operands(binning, {"scatter_add", "indices", "values", "destination"});
    add_by_key(binning, {}, false);
}

void histogram(const Binning& binning, const std::optional<HistogramRange>& range) {
    check_operands(binning, {"histogram", range ? "samples" : "indices", "weights", "bins"});
    BinScale scale;
    if (range) {
        const Context& context = binning.sums.region.context;
        scale = binning.keys.type().scalar == Scalar::f64
                    ? scale_of<double>(context, *range, binning.sums.size())
                    : scale_of<float>(context, *range, binning.sums.size());
    }
    add_by_key(binning, scale, true);
}

}  // namespace clkit::detail
