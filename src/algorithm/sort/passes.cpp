#include "algorithm/sort/passes.hpp"

namespace clkit::detail {

Pass Passes::whole(const Records& from, const Records& to) const {
    PassArguments placed = arguments;
    placed.keys_from = from.keys.offset_bytes();
    placed.keys_to = to.keys.offset_bytes();
    placed.values_from = from.values.offset_bytes();
    placed.values_to = to.values.offset_bytes();
    placed.counter = counter.offset_bytes();
    placed.workspace = workspace.offset_bytes();
    placed.numbers_values = from.values.empty();
    return {from, to, counter, workspace, placed};
}

Pass Passes::pass(std::uint32_t number) const {
    Pass pass = number % 2 == 1 ? whole(route.first, route.second)
                                : whole(number == 0 ? route.source : route.second, route.first);
    const std::uint32_t lower_bits = number * std::uint32_t{radix_bits};
    pass.arguments.first_bit += lower_bits;
    pass.arguments.bit_count = std::min<std::uint32_t>(arguments.bit_count - lower_bits, radix_bits);
    pass.arguments.number = number;
    pass.arguments.may_reorder = number == 0 && arguments.may_reorder != 0;
    return pass;
}

}  // namespace clkit::detail
