#include "algorithm/scan/runs/run_program.hpp"

#include "algorithm/scan/passes.hpp"

namespace clkit::detail {

RunWork::RunWork(const Context& context, const Combination& combination, const ElementType& type,
                 int max_registers)
    : context_{context}, combination_{combination}, type_{type}, max_registers_{max_registers} {}

ComposedProgram RunWork::program(std::string_view file, ScanKind kind) const {
    return operand_program(context_, file,
                           prefix_defines(context_, runs_tile(context_, type_, max_registers_),
                                          capabilities(context_).can_look_back())
                               .define("IS_INCLUSIVE", kind == ScanKind::inclusive),
                           combination_, type_);
}

void RunWork::read_operands(ComposedProgram& program, const Input& operands) const {
    program.read("input", operands, stored_operand_type(combination_, type_, operands.type()));
}

void RunWork::launch_tiles(const TileShape& tile, std::size_t size,
                           const std::function<void(const Range&, const TileSums&)>& launch) const {
    const std::size_t tiles = size / tile.size() + 1;
    const auto scan = [&](const Elements& sums) {
        const TileWork work{.combination = combination_,
                            .type = type_,
                            .shape = operator_tile(context_, sum_type()),
                            .wrapping = Wrapping::runs,
                            .reads_partial_results = true};
        const Elements totals = first_elements(sums, tiles);
        enqueue_scan({work, ScanKind::exclusive, totals, nullptr}, totals);
    };
    launch_with_prefixes({context_, tiles, capabilities(context_).can_look_back(), sum_type(), scan},
                         [&](const TileSums& sums) { launch(tile.groups(tiles), sums); });
}

}  // namespace clkit::detail
