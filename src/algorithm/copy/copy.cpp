#include <clkit/algorithm/copy.hpp>

#include "algorithm/words.hpp"
#include "core/builtin/builtin.hpp"
#include "core/builtin/tuning.hpp"
#include "core/runtime/command.hpp"

namespace clkit::detail {
namespace {

using Source = BufferView<const std::byte>;
using Destination = BufferView<std::byte>;

struct Shape {
    std::size_t word;
    std::size_t words_per_item;
};

/// The tile for a copy by a kernel, also where the tuning leaves automatic copies to the driver.
TileShape copy_tile(const Context& context, const TileShape& tuned_shape) {
    const TileShape& standard = defaults(context).copy.copy.standard;
    return tuned_shape.group_size != by_driver.group_size
               ? tuned_shape
               : TileShape{row_group_size(context.device(), standard.group_size), standard.items};
}

/// The widest word that is aligned on both sides at once.
std::size_t common_word(const Source& source, const Destination& destination) {
    return widest_word_in(source.offset_bytes() - destination.offset_bytes());
}

Shape shape_of(CopyKernel kernel, std::size_t common_word, const TileShape& tile) {
    switch (kernel) {
        case CopyKernel::float1: return {sizeof(cl_float), 1};
        case CopyKernel::float2: return {sizeof(cl_float2), 1};
        case CopyKernel::float4: return {sizeof(cl_float4), 1};
        case CopyKernel::float4x2: return {sizeof(cl_float4), 2};
        case CopyKernel::float4x4: return {sizeof(cl_float4), 4};
        // Narrow words need more of them in flight to fill the memory bus.
        default: return {common_word, std::max(widest_word / common_word, tile.items)};
    }
}

void copy_with_kernel(const Source& source, const Destination& destination, const Shape& shape,
                      std::size_t group_size) {
    const Context& context = destination.context();
    const WordSplit split = split_into_words(destination.offset_bytes(), destination.size(), shape.word);
    const std::size_t items =
        std::max(divide_rounding_up(split.words, shape.words_per_item), split.head + split.tail);
    const Kernel kernel =
        builtin_kernel(context, "algorithm/copy/copy.cl", "copy",
                       BuildOptions{}
                           .define("WORD", word_type(shape.word))
                           .define("WORDS_PER_ITEM", static_cast<int>(shape.words_per_item)));
    kernel(in_fitting_groups(kernel, items, group_size), from_start(source), first_index(source),
           from_start(destination), first_index(destination), split.head, split.words, split.tail);
}

void copy_apart(const Source& source, const Destination& destination, CopyKernel kernel) {
    const Context& context = destination.context();
    const CopyDefaults& table = defaults(context).copy;
    const TileShape chosen = tuned_to_fit(context, table.copy);
    const std::size_t word = common_word(source, destination);
    const bool prefers_driver = chosen.group_size == by_driver.group_size || word < table.min_kernel_word ||
                                source.size() < table.min_kernel_bytes;
    if (kernel == CopyKernel::automatic && prefers_driver) {
        enqueue_buffer_copy(region_of(source), region_of(destination));
    } else {
        const TileShape tile = copy_tile(context, chosen);
        copy_with_kernel(source, destination, shape_of(kernel, word, tile), tile.group_size);
    }
}

}  // namespace

void copy_bytes(const Source& source, const Destination& destination, std::size_t element_size,
                CopyKernel kernel) {
    const Context& context = destination.context();
    const OperandChecks require{"copy", context};
    const Operand from{"source", region_of(source), {.size = element_size}};
    const Operand to{"destination", region_of(destination), {.size = element_size}};
    require.same_size(from, to);
    require.readable(from);
    require.writable(to);
    if (source.empty() || same_bytes(region_of(source), region_of(destination))) {
        return;
    }
    const std::size_t widest = common_word(source, destination);
    if (const std::size_t word = shape_of(kernel, widest, {}).word; word > widest) {
        require.refuse(
            "the chosen kernel moves words of {} bytes, but the byte offsets {} and {} are "
            "not a multiple of that apart. Use CopyKernel::automatic",
            word, source.offset_bytes(), destination.offset_bytes());
    }

    if (overlap(region_of(source), region_of(destination))) {
        const std::size_t misalignment = source.offset_bytes() % widest_word;
        const Destination between =
            scratch<std::byte>(context, misalignment + source.size()).slice(misalignment, source.size());
        copy_apart(source, between, kernel);
        copy_apart(between, destination, kernel);
    } else {
        copy_apart(source, destination, kernel);
    }
}

}  // namespace clkit::detail
