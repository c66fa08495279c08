// The programs of kernels/algorithm/scan/runs.
#pragma once

#include <clkit/algorithm/scan.hpp>

#include "algorithm/scan/tiles.hpp"
#include "algorithm/tile_prefix.hpp"

namespace clkit::detail {

/// The work on runs of operands of one type.
class RunWork {
public:
    /// `max_registers` is that of TileShape.
    RunWork(const Context& context, const Combination& combination, const ElementType& type,
            int max_registers = 0);

    /// The type Runs.
    [[nodiscard]] ElementType sum_type() const { return partial_type(Wrapping::runs, type_); }

    /// It has no inputs yet.
    [[nodiscard]] ComposedProgram program(std::string_view file, ScanKind kind = ScanKind::inclusive) const;
    /// Declares the input `input`.
    void read_operands(ComposedProgram& program, const Input& operands) const;

    /// Calls `launch` with the groups for so many elements, as often as the device needs.
    void launch_tiles(const TileShape& tile, std::size_t size,
                      const std::function<void(const Range&, const TileSums&)>& launch) const;

private:
    const Context& context_;
    Combination combination_;
    ElementType type_;
    int max_registers_;
};

}  // namespace clkit::detail
