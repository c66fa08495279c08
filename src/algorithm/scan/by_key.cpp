#include <clkit/algorithm/by_key.hpp>
#include <clkit/algorithm/copy.hpp>

#include "algorithm/inputs.hpp"
#include "algorithm/scan/passes.hpp"
#include "core/runtime/data_faults.hpp"

namespace clkit::detail {
namespace {

struct RunsCall {
    std::string_view function;
    std::string_view overflow_message;
    Combination combination;
    const Input& keys;
    const Input& values;
    Operand distinct;
    std::optional<Operand> totals;
};

void check_runs(const RunsCall& call, const std::optional<Elements>& count) {
    const InputChecks require{call.function, call.keys.context()};
    const std::array<NamedInput, 2> inputs{{{"keys", call.keys}, {"values", call.values}}};
    require.equal_sizes(inputs[0], inputs[1]);
    require.countable(inputs[0]);
    require.usable(call.combination);
    for (const NamedInput& input : inputs) {
        require.usable(input);
        require.computable({input.name, input.input.stored()});
    }
    std::vector<Operand> outputs{call.distinct};
    if (call.totals) {
        require.same_size(call.distinct, *call.totals);
        outputs.push_back(*call.totals);
    }
    if (count) {
        require.single(outputs.emplace_back(Operand{"count", *count}));
    }
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        require.writable(outputs[index]);
        for (const NamedInput& input : inputs) {
            require.separate(input, outputs[index]);
        }
        for (std::size_t earlier = 0; earlier < index; ++earlier) {
            require.apart(outputs[earlier], outputs[index]);
        }
    }
}

/// A segmented scan, which stores only where a run starts or ends.
void enqueue_runs(const RunsCall& call, const Elements& count) {
    const Context& context = call.keys.context();
    if (call.keys.size() == 0) {
        return fill(bytes_of(count), std::byte{});
    }
    const ElementType& type = call.values.type();
    const TileWork work{.combination = call.combination,
                        .type = type,
                        .shape = operator_tile(context, partial_type(Wrapping::runs, type)),
                        .wrapping = Wrapping::runs,
                        .keys = &call.keys};
    const std::uint64_t zero = 0;
    const Monoid* monoid = call.combination.monoid;
    const void* identity = monoid != nullptr ? static_cast<const void*>(monoid->identity.data()) : &zero;

    const Elements& distinct = call.distinct.elements;
    const Elements& totals = call.totals ? call.totals->elements : distinct;
    const std::array buffers{buffer_of(distinct), buffer_of(totals), buffer_of(count)};
    const std::size_t capacity = std::min(distinct.size(), call.keys.size());
    const auto scan = [&](const FaultSlot& slot) {
        enqueue_scan(
            {work, ScanKind::inclusive, call.values, identity},
            make_arguments(buffers[0], distinct.region.offset, buffers[1], totals.region.offset, buffers[2],
                           count.region.offset, capacity, call.totals.has_value(), slot.table, slot.index));
    };
    if (capacity < call.keys.size()) {
        data_faults(context).watch(context, call.overflow_message, scan);
    } else {
        scan(no_fault_slot(context));
    }
}

std::size_t find_runs(const RunsCall& call, const std::optional<Elements>& count) {
    check_runs(call, count);
    if (count) {
        enqueue_runs(call, *count);
        return 0;
    }
    const auto own_count = scratch<std::uint32_t>(call.keys.context(), 1);
    enqueue_runs(call, own_count);
    return own_count.read().front();
}

}  // namespace

std::size_t reduce_runs(const Combination& combination, const Input& keys, const Input& values,
                        const Elements& distinct, const Elements& totals,
                        const std::optional<Elements>& count) {
    return find_runs({"reduce_by_key",
                      "reduce_by_key: there are {} runs, but 'distinct' has room for fewer",
                      combination,
                      keys,
                      values,
                      {"distinct", distinct},
                      Operand{"totals", totals}},
                     count);
}

std::size_t measure_runs(const Input& keys, const Elements& distinct, const std::optional<Elements>& lengths,
                         const std::optional<Elements>& count) {
    const Expression<std::uint32_t> ones{keys.context(), keys.size(), "1"};
    if (lengths) {
        return find_runs({"run_lengths",
                          "run_lengths: there are {} runs, but 'distinct' has room for fewer",
                          Reduction::sum,
                          keys,
                          ones,
                          {"distinct", distinct},
                          Operand{"lengths", *lengths}},
                         count);
    }
    return find_runs({"unique",
                      "unique: there are {} runs, but 'distinct' has room for fewer",
                      Reduction::sum,
                      keys,
                      ones,
                      {"distinct", distinct},
                      std::nullopt},
                     count);
}

}  // namespace clkit::detail
