#include "algorithm/sort/passes.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace clkit::detail {
namespace {

/// A tile takes only whole buckets, so this part of it is planned to stay empty.
constexpr std::size_t bucket_slack_divisor = 16;
constexpr std::size_t row_bytes = radix * sizeof(cl_uint);

/// The short cut must save at least two passes, and comes in twos: see
/// kernels/algorithm/sort/nvidia/bucket_plan.cl.
constexpr std::uint32_t top_pass_step = 2;
constexpr std::uint32_t most_top_passes = 4;

std::string register_limit(int registers) {
    return "-cl-nv-maxrregcount=" + std::to_string(registers);
}

class Onesweep final : public PassRunner {
public:
    Onesweep(const Context& context, const RecordType& type, const SortTuning& tuning)
        : context_{context},
          type_{type},
          large_pass_{tuning.pass},
          tuning_{tuning.onesweep},
          compute_units_{context.device().limits().compute_units} {}

    /// The header, the status of each tile, and the cuts between the groups that sort buckets.
    [[nodiscard]] std::size_t workspace_bytes(std::size_t capacity) const override {
        const bool has_cuts = capacity >= tuning_.buckets.min_count;
        return cuts_offset(capacity) + (has_cuts ? (max_bucket_groups() + 1) * sizeof(cl_uint) : 0);
    }

    void build_all_kernels() const override {
        static_cast<void>(histogram_kernel("count_all_digits"));
        for (const TileShape& tile : pass_tiles()) {
            static_cast<void>(sweep_kernel(tile));
        }
        static_cast<void>(plan_kernel());
        static_cast<void>(bucket_kernel("sort_buckets"));
    }

    void run(const Passes& passes) const override {
        const Pass whole = passes.whole(passes.route.source, passes.route.first);
        const std::size_t capacity = whole.arguments.capacity;
        const TileShape tile = pass_tile(capacity);
        count_digits(whole, tile);

        const std::uint32_t max_top_passes = max_top_passes_of(passes);
        if (max_top_passes != 0) {
            whole.launch(plan_kernel(), Range::groups(1), tuning_.buckets.min_count, max_top_passes);
        }
        const Kernel sweep = sweep_kernel(tile);
        const Pass opening = passes.pass(0);
        const std::size_t tiles = tile.tiles_in(capacity);
        for (std::uint32_t number = 0; number < passes.count(); ++number) {
            // One group for each tile is a little faster, unless most of them find nothing to do.
            const bool may_idle = whole.arguments.is_indirect != 0 ||
                                  (max_top_passes != 0 && number + top_pass_step < passes.count());
            const std::size_t groups = may_idle ? std::min(tiles, wave()) : tiles;
            passes.pass(number).launch(sweep, tile.groups(groups), from_start(opening.from.keys),
                                       opening.arguments);
        }
        if (max_top_passes != 0) {
            sort_buckets(passes.whole(passes.result(), passes.result()), passes.spare());
        }
    }

private:
    /// 0 where the short cut cannot help.
    [[nodiscard]] std::uint32_t max_top_passes_of(const Passes& passes) const {
        const std::uint64_t capacity = passes.arguments.capacity;
        if (capacity < tuning_.buckets.min_count || passes.count() % top_pass_step != 0) {
            return 0;
        }
        const std::uint32_t most = std::min(passes.count() - top_pass_step, most_top_passes);
        const std::uint64_t room = std::uint64_t{tuning_.buckets.tile.size()} << most * radix_bits;
        return capacity <= room || passes.arguments.is_indirect != 0 ? most : 0;
    }

    /// The tickets, and a histogram for each byte of a key: see
    /// kernels/algorithm/sort/nvidia/onesweep_workspace.cl.
    [[nodiscard]] std::size_t header_rows() const { return 1 + type_.key.size; }

    /// The groups of a pass that run at once.
    [[nodiscard]] std::size_t wave() const { return tuning_.groups_per_unit * compute_units_; }

    [[nodiscard]] std::array<TileShape, 3> pass_tiles() const {
        return {tuning_.small_pass, tuning_.medium_pass, large_pass_};
    }

    /// A pass has at most as many tiles as fill the waves that the largest tile needs.
    [[nodiscard]] std::size_t max_tiles(std::size_t capacity) const {
        const std::size_t waves = divide_rounding_up(large_pass_.tiles_in(capacity), wave());
        return std::min(waves * wave(), tuning_.small_pass.tiles_in(capacity));
    }

    /// The smallest that needs no further wave, since it leaves the fewest compute units idle.
    [[nodiscard]] TileShape pass_tile(std::size_t capacity) const {
        const auto tiles = pass_tiles();
        return *std::ranges::find_if(
            tiles, [&](const TileShape& tile) { return tile.tiles_in(capacity) <= max_tiles(capacity); });
    }

    [[nodiscard]] std::size_t cuts_offset(std::size_t capacity) const {
        return (header_rows() + max_tiles(capacity)) * row_bytes;
    }

    [[nodiscard]] std::size_t max_bucket_groups() const {
        return tuning_.buckets.groups_per_unit * compute_units_;
    }

    /// Gives each group a whole number of nearly full tiles.
    [[nodiscard]] std::size_t bucket_groups(std::size_t capacity) const {
        const std::size_t tile = tuning_.buckets.tile.size();
        const std::size_t tiles = divide_rounding_up(capacity, tile - tile / bucket_slack_divisor);
        return divide_rounding_up(tiles, divide_rounding_up(tiles, max_bucket_groups()));
    }

    void count_digits(const Pass& whole, const TileShape& tile) const {
        histogram_kernel("clear_header")(Range::groups(header_rows()).local(radix),
                                         from_start(whole.workspace), whole.arguments);
        const std::size_t groups = std::min(tuning_.histogram.tiles_in(whole.arguments.capacity),
                                            tuning_.histogram_groups_per_unit * compute_units_);
        whole.launch(histogram_kernel("count_all_digits"), Range::groups(groups), tile.size());
    }

    void sort_buckets(const Pass& in_place, const Records& spare) const {
        const std::size_t capacity = in_place.arguments.capacity;
        const std::size_t cuts = in_place.workspace.offset_bytes() + cuts_offset(capacity);
        const std::size_t groups = bucket_groups(capacity);
        in_place.launch(bucket_kernel("find_cuts"), Range::groups(groups + 1).local(warp_width), cuts);
        in_place.launch(bucket_kernel("sort_buckets"), tuning_.buckets.tile.groups(groups), cuts,
                        from_start(spare.keys), spare.keys.offset_bytes(), from_start(spare.values),
                        spare.values.offset_bytes());
    }

    [[nodiscard]] BuildOptions key_defines(const TileShape& shape) const {
        return RecordType{type_.key, 0}.defines(shape);
    }

    [[nodiscard]] Kernel histogram_kernel(std::string_view name) const {
        return builtin_kernel(context_, "algorithm/sort/nvidia/onesweep_histogram.cl", name,
                              key_defines(tuning_.histogram));
    }

    [[nodiscard]] Kernel sweep_kernel(const TileShape& tile) const {
        return builtin_kernel(context_, "algorithm/sort/nvidia/onesweep.cl", "sweep",
                              type_.defines(tile)
                                  .define("LOOK_BACK", tuning_.look_back)
                                  .define("PREFETCH_TILES", tuning_.prefetch_tiles)
                                  .flag(register_limit(tuning_.max_registers)));
    }

    [[nodiscard]] Kernel plan_kernel() const {
        return builtin_kernel(context_, "algorithm/sort/nvidia/bucket_plan.cl", "plan_buckets",
                              key_defines(tuning_.buckets.sample)
                                  .define("BUCKET_TILE", static_cast<int>(tuning_.buckets.tile.size())));
    }

    [[nodiscard]] Kernel bucket_kernel(std::string_view name) const {
        return builtin_kernel(
            context_, "algorithm/sort/nvidia/buckets.cl", name,
            type_.defines(tuning_.buckets.tile).flag(register_limit(tuning_.buckets.max_registers)));
    }

    Context context_;
    RecordType type_;
    TileShape large_pass_;
    OnesweepTuning tuning_;
    std::size_t compute_units_;
};

}  // namespace

std::unique_ptr<PassRunner> make_onesweep(const Context& context, const RecordType& type,
                                          const SortTuning& tuning) {
    return std::make_unique<Onesweep>(context, type, tuning);
}

}  // namespace clkit::detail
