#include "algorithm/sort/job.hpp"

#include "algorithm/key_order.hpp"

#include <climits>

namespace clkit::detail {

Bytes counter_of(const Context& context, const SortOptions& options) {
    return options.count ? bytes_of(*options.count) : no_bytes(context);
}

std::size_t compared_bits(const ElementType& key, const SortOptions& options) {
    return options.end_bit.value_or(key.size * CHAR_BIT) - options.begin_bit;
}

SortJob::SortJob(const Records& source, const Records& first, const Records& second, const Bytes& workspace,
                 const SortOptions& options)
    : source_{source},
      first_{first},
      second_{second},
      counter_{counter_of(source.keys.region.context, options)},
      workspace_{workspace},
      ends_in_first_{pass_count(compared_bits(source.keys.type, options)) % 2 == 1} {
    const ElementType& key = source.keys.type;
    const std::size_t bits = compared_bits(key, options);
    // Where equal keys are identical and have no values, the order of the input leaves no trace.
    const bool is_order_lost = !first.values && !is_float(key) && bits == key.size * CHAR_BIT;
    arguments_ = {.flip = bits_to_flip(key, options.order),
                  .capacity = static_cast<std::uint32_t>(source.keys.size()),
                  .is_indirect = options.count.has_value(),
                  .first_bit = bits == 0 ? 0 : static_cast<std::uint32_t>(options.begin_bit),
                  .bit_count = static_cast<std::uint32_t>(bits),
                  .is_order_lost = is_order_lost};
}

Pass SortJob::whole(const Records& from, const Records& to) const {
    PassArguments arguments = arguments_;
    arguments.keys_from = from.keys.region.offset;
    arguments.keys_to = to.keys.region.offset;
    arguments.values_from = value_offset(from);
    arguments.values_to = value_offset(to);
    arguments.counter = counter_.offset_bytes();
    arguments.workspace = workspace_.offset_bytes();
    arguments.numbers_values = !from.values;
    return {from, to, counter_, workspace_, arguments};
}

Pass SortJob::pass(std::uint32_t number) const {
    Pass pass = number % 2 == 1 ? whole(first_, second_) : whole(number == 0 ? source_ : second_, first_);
    const std::uint32_t lower_bits = number * std::uint32_t{radix_bits};
    pass.arguments.first_bit += lower_bits;
    pass.arguments.bit_count = std::min<std::uint32_t>(
        arguments_.bit_count - std::min(lower_bits, arguments_.bit_count), radix_bits);
    pass.arguments.number = number;
    return pass;
}

SortJob SortJob::with_workspace(const Bytes& workspace) const {
    SortJob job = *this;
    job.workspace_ = workspace;
    return job;
}

}  // namespace clkit::detail
