#include "algorithm/sort/nvidia/onesweep.hpp"

#include <algorithm>
#include <chrono>
#include <optional>

namespace clkit::detail {
namespace {

/// A tile takes only whole buckets, so this part of it is planned to stay empty.
constexpr std::size_t bucket_slack_divisor = 16;
constexpr std::size_t row_bytes = radix * sizeof(cl_uint);

/// Sorting the buckets of the MSD path takes as long as a pass, so they must save at least so many.
constexpr std::uint32_t min_saved_passes = 2;
/// The last launches, which uniform keys need.
constexpr std::uint32_t usual_top_passes = 2;

/// For kernels/algorithm/sort/nvidia/bucket_plan.cl.
constexpr std::size_t trial_bytes = 32;
constexpr std::size_t keys_per_probe = 64;
/// With so many keys for each slot of a tally, large buckets seldom share one.
constexpr std::size_t keys_per_slot = 256;

constexpr std::string_view sweep_file = "algorithm/sort/nvidia/onesweep.cl";
constexpr std::string_view plan_file = "algorithm/sort/nvidia/bucket_plan.cl";
constexpr std::string_view buckets_file = "algorithm/sort/nvidia/buckets.cl";

TileShape with_register_limit(TileShape tile, int registers) {
    tile.max_registers = registers;
    return tile;
}

/// The numbers of digits that buckets may have, from two on. More would save no passes, or not fit a word.
std::size_t bucket_choices(const ElementType& key) {
    return std::min(key.size - min_saved_passes, sizeof(cl_uint)) - 1;
}

/// One for each digit, and a copy if the result must be on the other side.
std::uint32_t launches_of(const SortJob& job) {
    return job.passes() + ((job.passes() % 2 == 1) != job.ends_in_first() ? 1 : 0);
}

}  // namespace

Onesweep::Onesweep(const Context& context, const RecordType& type)
    : context_{context},
      type_{type},
      defaults_{defaults(context).sort.onesweep},
      compute_units_{context.device().limits().compute_units},
      small_{context, type} {}

std::vector<PendingKernel> Onesweep::all_kernels() const {
    std::vector<PendingKernel> kernels = small_.all_kernels();
    for (const TileShape& tile : pass_tiles()) {
        kernels.push_back(sweep_kernel(tile));
    }
    const BucketKernels buckets = bucket_kernels();
    kernels.insert(kernels.end(), {buckets.sample, buckets.sort, histogram_kernel("count_all_digits")});
    return kernels;
}

std::size_t Onesweep::workspace_bytes(std::size_t capacity) const {
    const Layout parts = layout(capacity);
    return capacity >= min_keys_for_buckets() ? parts.end : parts.trial;
}

void Onesweep::sort_in_passes(const SortJob& job) const {
    if (small_.should_merge(job)) {
        return small_.sort_tiles_and_merge(job);
    }
    // A larger tile and the buckets each take about a second to compile, and save milliseconds.
    const bool tries_buckets =
        may_gain_by_buckets(job) && !puts_off_build(context_, buckets_file, bucket_defines());
    const TileShape tile = pass_tile(job.capacity());
    const TileShape& quick_tile = defaults_.small_tile;
    if (tile.size() > quick_tile.size() && puts_off_build(context_, sweep_file, sweep_defines(tile))) {
        const std::size_t rows = header_rows() + quick_tile.tiles_in(job.capacity());
        return sweep_tiles(job.with_workspace(scratch<std::byte>(context_, rows * row_bytes)), quick_tile,
                           false);
    }
    sweep_tiles(job, tile, tries_buckets);
}

void Onesweep::sweep_tiles(const SortJob& job, const TileShape& tile, bool tries_buckets) const {
    const Pass opening = job.whole(job.source(), job.first());
    const PendingKernel sweep = sweep_kernel(tile);
    const auto buckets = tries_buckets ? std::optional{bucket_kernels()} : std::nullopt;
    const std::uint32_t launches = launches_of(job);
    const Layout parts = layout(job.capacity(), opening.workspace.offset_bytes());

    if (buckets) {
        plan_buckets(*buckets, opening, parts, launches);
    } else {
        histogram_kernel("clear_header")
            .get()(Range::groups(header_rows()).local(radix), from_start(opening.workspace),
                   opening.arguments);
    }
    count_digits(opening, tile, launches);
    const std::size_t tiles = tile.tiles_in(job.capacity());
    for (std::uint32_t number = 0; number < launches; ++number) {
        // One group for each tile is a little faster, unless most of them find nothing to do.
        const bool may_idle = job.is_indirect() || (buckets && number + usual_top_passes < launches);
        const std::size_t groups = may_idle ? std::min(tiles, wave()) : tiles;
        job.pass(number).launch(sweep.get(), tile.groups(groups), WholeBuffer{&opening.from.keys.region},
                                opening.arguments, launches);
    }
    if (buckets) {
        sort_buckets(*buckets, job.whole(job.spare(), job.result()), parts);
    }
}

std::array<TileShape, 3> Onesweep::pass_tiles() const {
    const std::size_t width = type_.staged_size();
    const bool has_narrow_pairs = type_.value_size != 0 && width == sizeof(cl_uint);
    return {has_narrow_pairs ? defaults_.small_tile_of_narrow_pairs : defaults_.small_tile,
            defaults_.medium_tile[width], defaults_.large_tile[width]};
}

std::size_t Onesweep::min_keys_for_buckets() const {
    return (type_.value_size == 0 ? defaults_.min_keys_for_buckets
                                  : defaults_.min_pairs_for_buckets)[type_.key.size];
}

bool Onesweep::may_gain_by_buckets(const SortJob& job) const {
    if (job.capacity() < min_keys_for_buckets() || launches_of(job) <= min_saved_passes) {
        return false;
    }
    const std::size_t top_bits =
        std::min<std::size_t>((launches_of(job) - min_saved_passes) * radix_bits, 32);
    return job.capacity() <= std::uint64_t{defaults_.bucket_tile.size()} << top_bits || job.is_indirect();
}

/// The tickets, and a histogram for each byte of a key: see
/// kernels/algorithm/sort/nvidia/onesweep_workspace.cl.
std::size_t Onesweep::header_rows() const {
    return 1 + type_.key.size;
}

/// A pass has at most as many tiles as fill the waves that the largest tile needs.
std::size_t Onesweep::max_tiles(std::size_t capacity) const {
    const auto tiles = pass_tiles();
    const std::size_t waves = divide_rounding_up(tiles.back().tiles_in(capacity), wave());
    return std::min(waves * wave(), tiles.front().tiles_in(capacity));
}

/// The smallest that needs no further wave, since it leaves the fewest compute units idle.
TileShape Onesweep::pass_tile(std::size_t capacity) const {
    const auto tiles = pass_tiles();
    return *std::ranges::find_if(
        tiles, [&](const TileShape& tile) { return tile.tiles_in(capacity) <= max_tiles(capacity); });
}

/// The header and the status of each tile come first.
Onesweep::Layout Onesweep::layout(std::size_t capacity, std::size_t start) const {
    Layout parts{.trial = start + (header_rows() + max_tiles(capacity)) * row_bytes,
                 .tally_slots = capacity / keys_per_slot};
    parts.cuts = parts.trial + trial_bytes;
    parts.tallies = parts.cuts + (max_bucket_groups() + 1) * sizeof(cl_uint);
    parts.end = parts.tallies + bucket_choices(type_.key) * parts.tally_slots * sizeof(cl_uint);
    return parts;
}

std::size_t Onesweep::max_bucket_groups() const {
    return defaults_.bucket_groups_per_unit * compute_units_;
}

/// Gives each group a whole number of nearly full tiles.
std::size_t Onesweep::bucket_groups(std::size_t capacity) const {
    const std::size_t tile = defaults_.bucket_tile.size();
    const std::size_t tiles = divide_rounding_up(capacity, tile - tile / bucket_slack_divisor);
    return divide_rounding_up(tiles, divide_rounding_up(tiles, max_bucket_groups()));
}

void Onesweep::plan_buckets(const BucketKernels& kernels, const Pass& whole, const Layout& parts,
                            std::uint32_t launches) const {
    const TileShape& sample = defaults_.bucket_sample;
    const auto seed = static_cast<std::uint32_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    const std::size_t clearing = std::min(sample.tiles_in(parts.tally_slots), compute_units_);
    whole.launch(kernels.sample.get(), Range::groups(1 + clearing), parts.trial, parts.tallies,
                 parts.tally_slots, seed, min_keys_for_buckets(), launches);
    const std::size_t probing =
        divide_rounding_up(whole.arguments.capacity / keys_per_probe, sample.group_size);
    whole.launch(kernels.trial.get(), sample.groups(std::min(probing, wave())), parts.trial, parts.tallies,
                 parts.tally_slots, seed);
}

void Onesweep::count_digits(const Pass& whole, const TileShape& tile, std::uint32_t launches) const {
    const std::size_t groups = std::min(defaults_.histogram_tile.tiles_in(whole.arguments.capacity),
                                        defaults_.histogram_groups_per_unit * compute_units_);
    const bool makes_positions = whole.to.values && !whole.from.values;
    whole.launch(histogram_kernel("count_all_digits").get(), Range::groups(groups), tile.size(),
                 defaults_.min_keys_for_plan, launches, makes_positions);
}

void Onesweep::sort_buckets(const BucketKernels& kernels, const Pass& to_result, const Layout& parts) const {
    const std::size_t groups = bucket_groups(to_result.arguments.capacity);
    to_result.launch(kernels.find_cuts.get(), Range::groups(groups + 1).local(warp_width), parts.cuts);
    to_result.launch(kernels.sort.get(), defaults_.bucket_tile.groups(groups), parts.cuts);
}

Defines Onesweep::key_defines(const TileShape& shape) const {
    return RecordType{type_.key, 0}.defines(shape);
}

PendingKernel Onesweep::histogram_kernel(std::string_view name) const {
    return {context_, "algorithm/sort/nvidia/onesweep_histogram.cl", name,
            key_defines(defaults_.histogram_tile)};
}

Defines Onesweep::sweep_defines(const TileShape& tile) const {
    return type_.defines(with_register_limit(tile, defaults_.max_registers))
        .define("LOOK_BACK", defaults_.look_back)
        .define("PREFETCH_TILES", type_.value_size == 0 ? defaults_.prefetch_tiles : 0);
}

PendingKernel Onesweep::sweep_kernel(const TileShape& tile) const {
    return {context_, sweep_file, "sweep", sweep_defines(tile)};
}

Defines Onesweep::bucket_defines() const {
    return type_.defines(
        with_register_limit(defaults_.bucket_tile, defaults_.max_bucket_registers[type_.staged_size()]));
}

Onesweep::BucketKernels Onesweep::bucket_kernels() const {
    const Defines sorting = bucket_defines();
    const Defines planning = key_defines(defaults_.bucket_sample)
                                 .define("CHOICES", bucket_choices(type_.key))
                                 .define("MIN_SAVED_PASSES", min_saved_passes)
                                 .define("KEYS_PER_PROBE", keys_per_probe)
                                 .define("TRIAL_BYTES", trial_bytes)
                                 .define("BUCKET_TILE", defaults_.bucket_tile.size());
    return {.sample = {context_, plan_file, "sample_keys", planning},
            .trial = {context_, plan_file, "try_candidates", planning},
            .find_cuts = {context_, buckets_file, "find_cuts", sorting},
            .sort = {context_, buckets_file, "sort_buckets", sorting}};
}

std::unique_ptr<SortPath> make_nvidia_sort(const Context& context, const RecordType& type) {
    return std::make_unique<Onesweep>(context, type);
}

}  // namespace clkit::detail
