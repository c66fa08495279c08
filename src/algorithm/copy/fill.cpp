#include <clkit/algorithm/copy.hpp>

#include "algorithm/words.hpp"
#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"
#include "core/runtime/upload.hpp"

#include <array>

namespace clkit::detail {
namespace {

Kernel fill_kernel(const Context& context, std::string_view name, std::size_t unit) {
    return builtin_kernel(context, "algorithm/copy/fill.cl", name,
                          BuildOptions{}.define("UNIT", word_type(unit)));
}

/// The shortest start of `element` that repeats to give all of it. Zeros of any type shrink to one byte.
std::span<const std::byte> shortest_period(std::span<const std::byte> element) {
    for (std::size_t period = 1; period <= widest_word && element.size() % period == 0; period *= 2) {
        if (std::ranges::equal(element.subspan(period), element.first(element.size() - period))) {
            return element.first(period);
        }
    }
    return element;
}

void fill_words(const BufferView<std::byte>& destination, std::span<const std::byte> element) {
    const Context& context = destination.context();
    const TileShape tile = tuned_to_fit(context, defaults(context).copy.fill);
    std::array<std::byte, widest_word> word{};
    for (std::size_t index = 0; index < word.size(); ++index) {
        word[index] = element[index % element.size()];
    }
    const WordSplit split = split_into_words(destination.offset_bytes(), destination.size(), widest_word);
    const std::size_t items = std::max(divide_rounding_up(split.words, tile.items), split.head + split.tail);
    const Kernel kernel = fill_kernel(context, "fill_words", widest_word);
    kernel(in_fitting_groups(kernel, items, tile.group_size), from_start(destination),
           first_index(destination), split.head, split.words, split.tail, tile.items,
           RawBytes{word.data(), word.size()});
}

void fill_units(const BufferView<std::byte>& destination, std::span<const std::byte> element) {
    const Context& context = destination.context();
    const std::size_t unit = widest_word_in(element.size());
    const std::size_t units = destination.size() / unit;
    const std::size_t group_size =
        row_group_size(context.device(), defaults(context).copy.fill.standard.group_size);
    const Kernel kernel = fill_kernel(context, "fill_units", unit);
    kernel(in_fitting_groups(kernel, units, group_size), from_start(destination), first_index(destination),
           units, upload(context, element), element.size() / unit);
}

}  // namespace

void fill_bytes(const BufferView<std::byte>& destination, std::span<const std::byte> pattern) {
    OperandChecks{"fill", destination.context()}.writable({"destination", destination});
    if (destination.empty()) {
        return;
    }
    const std::span<const std::byte> element = shortest_period(pattern);
    if (widest_word % element.size() == 0) {
        fill_words(destination, element);
    } else {
        fill_units(destination, element);
    }
}

}  // namespace clkit::detail
