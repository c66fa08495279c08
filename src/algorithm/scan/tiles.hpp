// The kernels that scans and reductions share.
#pragma once

#include <clkit/algorithm/segments.hpp>

#include "algorithm/composed_program.hpp"
#include "algorithm/tile_shapes.hpp"

namespace clkit::detail {

/// What goes with each operand: its index for argmin and argmax, or a count of runs for work by key.
enum class Wrapping { none, ranked, runs };

/// What a tile is reduced to.
ElementType partial_type(Wrapping wrapping, const ElementType& operand);

/// What kernels/algorithm/scan/element.cl and the tiles are told.
struct TileWork {
    Combination combination;
    /// Of the operands.
    ElementType type;
    TileShape shape;
    Wrapping wrapping = Wrapping::none;
    /// An exclusive scan has one result more than it has inputs.
    bool appends_total = false;
    bool reads_partial_results = false;

    /// The same work on the results of its tiles.
    [[nodiscard]] TileWork on_partial_results() const {
        return {.combination = combination,
                .type = type,
                .shape = shape,
                .wrapping = wrapping,
                .reads_partial_results = true};
    }

    [[nodiscard]] bool commutes() const noexcept {
        return combination.monoid == nullptr && wrapping != Wrapping::runs;
    }
};

/// The public function's name.
const char* function_name(Reduction reduction);

/// A program that has what kernels/algorithm/scan/operand.cl needs, for operands of `type`.
ComposedProgram operand_program(const Context& context, std::string_view file, Defines defines,
                                const Combination& combination, const ElementType& type);

/// The type in which such a program reads a buffer of `stored` elements, which may be narrower.
std::string stored_operand_type(const Combination& combination, const ElementType& type,
                                const ElementType& stored);

/// `gpu_file` is for devices whose groups are not serial. The program refers to `input`.
ComposedProgram tile_program(const TileWork& work, std::string_view gpu_file, const Input& input);

/// Reduces each tile of an input to one result; a tile may be empty.
class TileReduction {
public:
    /// It refers to `input`.
    TileReduction(const TileWork& work, const Input& input);

    /// It is smaller than the work's if the driver demands that.
    [[nodiscard]] const TileShape& tile() const noexcept { return program_.tile(); }

    /// If the work commutes, on a GPU there may be fewer groups than tiles, and they take the tiles in turn.
    void enqueue(const Elements& results, std::size_t groups) const;

private:
    const Input& input_;
    ComposedProgram program_;
    Kernel kernel_;
};

/// In runs/by_segment.cpp.
void reduce_segments(const Combination& combination, const Input& input, const Elements& totals,
                     const Segments& segments);

}  // namespace clkit::detail
