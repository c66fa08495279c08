#include "kernels/formats.hpp"
#include "kernels/headers.hpp"

#include <array>
#include <iostream>
#include <numeric>
#include <random>

namespace {

using clkit::AddressSpace;
using clkit::AtomicBackend;
using clkit::AtomicOperation;
using clkit::AtomicType;
using clkit::Buffer;
using clkit::Context;
using clkit::Range;
using test::F16x2;
using test::F16x4;
using test::F32;
using test::F64;

constexpr std::array operations{AtomicOperation::add, AtomicOperation::min, AtomicOperation::max};
constexpr std::array types{AtomicType::f32, AtomicType::f64, AtomicType::f16x2, AtomicType::f16x4};
constexpr std::array spaces{AddressSpace::global, AddressSpace::local};
constexpr std::size_t group_size = 64;

clkit::Kernel kernel(const Context& context, const std::string& name) {
    constexpr std::string_view source{
#include "atomics_source.inc"
    };
    return test::program(context, source).kernel(name);
}

bool has_f64() {
    return test::context().device().features().fp64 && test::context().device().features().int64_atomics;
}

/// One atomic on one back end.
struct Atomic {
    Context context;
    AtomicOperation operation;
    AtomicType type;
    AddressSpace space;

    [[nodiscard]] AtomicBackend backend() const { return atomic_backend(context, operation, type, space); }
};

std::ostream& operator<<(std::ostream& out, const Atomic& atomic) {
    return out << to_string(atomic.operation) << ' ' << to_string(atomic.type) << ' '
               << to_string(atomic.space) << " by " << to_string(atomic.backend());
}

std::vector<Atomic> atomics_of(AtomicType type) {
    if (type == AtomicType::f64 && !has_f64()) {
        test::skip("the device has no f64 atomics");
        return {};
    }
    std::vector<Atomic> atomics;
    for (const Context& context : test::contexts()) {
        for (const AtomicOperation operation : operations) {
            for (const AddressSpace space : spaces) {
                atomics.push_back({context, operation, type, space});
            }
        }
    }
    return atomics;
}

/// Lane by lane.
template <class C>
using Lanes = std::vector<typename C::Bits>;

template <class C>
struct Outcome {
    Lanes<C> cells;
    Lanes<C> olds;
};

/// Each cell gets an equal run of the values, all at once.
template <class C>
Outcome<C> apply(const Atomic& atomic, const Lanes<C>& cells, const Lanes<C>& values) {
    using Word = typename C::Word;
    const Buffer device_cells{atomic.context, cells};
    const Buffer device_values{atomic.context, values};
    const Buffer<typename C::Bits> olds{atomic.context, values.size()};
    kernel(atomic.context, "apply_" + std::string{to_string(C::type)})(
        Range{values.size() / C::lanes}, atomic.operation, atomic.space, values.size() / cells.size(),
        device_cells.template as<Word>(), device_values.template as<Word>(), olds.template as<Word>());
    return {device_cells.read(), olds.read()};
}

/// Every pair of awkward numbers, then random bits and near neighbours, whose sums must be rounded.
template <class C>
std::pair<Lanes<C>, Lanes<C>> operand_pairs() {
    Lanes<C> awkward;
    for (const std::uint64_t bits : std::initializer_list<std::uint64_t>{
             0, 1, C::unit - 1, C::unit, C::unit + 1, C::encode(0.5), C::encode(1), C::encode(1) + 1U,
             C::encode(3), C::encode(2.0 * C::unit), C::infinity - 1, C::infinity, C::infinity + 1,
             C::quiet_nan, C::sign - 1}) {
        awkward.push_back(static_cast<typename C::Bits>(bits));
        awkward.push_back(static_cast<typename C::Bits>(bits | C::sign));
    }
    Lanes<C> cells;
    Lanes<C> values;
    for (const auto cell : awkward) {
        cells.insert(cells.end(), awkward.size(), cell);
        values.insert(values.end(), awkward.begin(), awkward.end());
    }
    std::mt19937_64 random{1};
    while (cells.size() < (test::is_simulated() ? 1024 : 16384)) {
        cells.push_back(static_cast<typename C::Bits>(random()));
        const std::uint64_t change =
            cells.size() % 3 == 0 ? random() : random() & (C::sign | (4 * C::unit - 1));
        values.push_back(static_cast<typename C::Bits>(cells.back() ^ change));
    }
    return {cells, values};
}

/// Allows only the differences that docs/atomics.md lists.
template <class C>
bool is_right(const Atomic& atomic, std::uint64_t cell, std::uint64_t value, std::uint64_t result) {
    const auto exact = [&](std::uint64_t a, std::uint64_t b) {
        return C::encode(test::combine(atomic.operation, C::decode(a), C::decode(b)));
    };
    const std::uint64_t expected = exact(cell, value);
    if (std::isnan(C::decode(expected))) {
        return std::isnan(C::decode(result));
    }
    if (atomic.operation != AtomicOperation::add) {
        const bool either_zero =
            atomic.backend() == AtomicBackend::extension && C::decode(cell) == C::decode(value);
        return result == expected || (either_zero && (result == cell || result == value));
    }
    const auto flushed = [](std::uint64_t bits) { return C::is_subnormal(bits) ? bits & C::sign : bits; };
    cl_device_fp_config config = 0;
    clGetDeviceInfo(atomic.context.device().handle(), CL_DEVICE_SINGLE_FP_CONFIG, sizeof config, &config,
                    nullptr);
    const std::uint64_t without_subnormals = flushed(exact(flushed(cell), flushed(value)));
    if (atomic.backend() == AtomicBackend::amdgcn) {
        return result == expected || result == without_subnormals;
    }
    if (C::type == AtomicType::f32 && atomic.backend() == AtomicBackend::ptx &&
        atomic.space == AddressSpace::global) {
        return result == without_subnormals;
    }
    return result == expected ||
           (C::type == AtomicType::f32 && (config & CL_FP_DENORM) == 0 && result == without_subnormals);
}

/// Additions of 1 to cells that start at 0 must return each count once, and the same count in both halves of
/// a pair.
template <class C>
void check_counting(const Atomic& atomic, std::size_t cell_count, std::size_t sharing) {
    INFO(atomic, ", ", sharing, " additions");
    const Outcome<C> outcome = apply<C>(atomic, Lanes<C>(cell_count * C::lanes, 0),
                                        Lanes<C>(cell_count * sharing * C::lanes, C::encode(1)));
    CHECK(outcome.cells == Lanes<C>(cell_count * C::lanes, C::encode(static_cast<double>(sharing))));
    std::vector<double> counts(sharing);
    std::iota(counts.begin(), counts.end(), 0.0);
    for (std::size_t slot = 0; slot < outcome.cells.size(); ++slot) {
        std::vector<double> olds;
        std::size_t torn_pairs = 0;
        for (std::size_t item = 0; item < sharing; ++item) {
            const std::size_t at = (slot / C::lanes * sharing + item) * C::lanes + slot % C::lanes;
            olds.push_back(C::decode(outcome.olds[at]));
            torn_pairs += C::lanes > 1 && outcome.olds[at] != outcome.olds[at ^ 1] ? 1 : 0;
        }
        std::ranges::sort(olds);
        CHECK(olds == counts);
        CHECK(torn_pairs == 0);
    }
}

/// What the documentation promises on a device whose f32 addition uses `family`.
AtomicBackend documented_backend(const Atomic& atomic, std::string_view family) {
    const bool is_packed = atomic.type == AtomicType::f16x2 || atomic.type == AtomicType::f16x4;
    if (atomic.type == AtomicType::f64 && !has_f64()) {
        return AtomicBackend::none;
    }
    if (family == "extension" && !is_packed) {
        return AtomicBackend::extension;
    }
    const bool has_instruction = atomic.operation == AtomicOperation::add ||
                                 (family == "ptx90" && is_packed && atomic.space == AddressSpace::global);
    return family.starts_with("ptx") && has_instruction ? AtomicBackend::ptx : AtomicBackend::integer;
}

}  // namespace

TEST_CASE("kernels use the back end that the host reports and the environment expects") {
    const std::string expected = test::expected_backend("CLKIT_TEST_ATOMICS");
    std::cout << "[clkit] "
              << Atomic{test::context(), AtomicOperation::add, AtomicType::f32, AddressSpace::global} << '\n';
    REQUIRE((expected.empty() || expected == "integer" || expected == "extension" || expected == "ptx" ||
             expected == "ptx90"));
    for (const Context& context : test::contexts()) {
        const Buffer<int> buffer{context, spaces.size() * types.size() * operations.size()};
        kernel(context, "report_backends")(Range{1}, buffer);
        const std::vector<int> reported = buffer.read();
        const std::string family = &context == &test::contexts().back() ? "integer" : expected;
        auto next = reported.begin();
        for (const AddressSpace space : spaces) {
            for (const AtomicType type : types) {
                for (const AtomicOperation operation : operations) {
                    const Atomic atomic{context, operation, type, space};
                    INFO(atomic);
                    CHECK(static_cast<AtomicBackend>(*next++) == atomic.backend());
                    CHECK((family.empty() || atomic.backend() == documented_backend(atomic, family)));
                }
            }
        }
    }
}

TEST_CASE_TEMPLATE("each atomic gives the exact result and returns the old bits", C, F32, F64, F16x2, F16x4) {
    const auto [cells, values] = operand_pairs<C>();
    for (const Atomic& atomic : atomics_of(C::type)) {
        INFO(atomic);
        const Outcome<C> outcome = apply<C>(atomic, cells, values);
        CHECK(outcome.olds == cells);
        for (std::size_t at = 0; at < cells.size(); ++at) {
            if (!is_right<C>(atomic, cells[at], values[at], outcome.cells[at])) {
                FAIL_CHECK(doctest::toString(C::decode(cells[at]))
                           << " (bits " << cells[at] << ") and " << C::decode(values[at]) << " (bits "
                           << values[at] << ") gave " << C::decode(outcome.cells[at]));
                break;
            }
        }
    }
}

TEST_CASE("2^20 additions of 1 give 1048576, and return every smaller count once") {
    for (const Context& context : test::contexts()) {
        const Atomic atomic{context, AtomicOperation::add, AtomicType::f32, AddressSpace::global};
        // On a GPU, the time of a swap loop grows with the square of the work-items that contend.
        const bool is_slow = test::is_simulated() || (context.device().type() == clkit::DeviceType::gpu &&
                                                      atomic.backend() == AtomicBackend::integer);
        check_counting<F32>(atomic, 1, is_slow ? 1 << 10 : 1 << 20);
    }
}

TEST_CASE_TEMPLATE("contending atomics lose nothing, also among NaNs", C, F32, F64, F16x2, F16x4) {
    constexpr std::size_t cell_count = 4;
    for (const Atomic& atomic : atomics_of(C::type)) {
        INFO(atomic);
        const std::size_t sharing = atomic.space == AddressSpace::local ? group_size
                                    : test::is_simulated()              ? 128
                                                                        : 2048;
        if (atomic.operation == AtomicOperation::add) {
            check_counting<C>(atomic, cell_count, sharing);
        }
        // One cell gets only negative numbers. The cells start as NaNs of both signs.
        Lanes<C> cells(cell_count * C::lanes);
        std::vector<double> expected(cells.size(), std::nan(""));
        Lanes<C> values(cells.size() * sharing);
        std::mt19937 random{2};
        for (std::size_t at = 0; at < values.size(); ++at) {
            const std::size_t cell = at / C::lanes / sharing;
            const double number = std::uniform_real_distribution{-900.0, cell == 0 ? -1.0 : 900.0}(random);
            values[at] = C::encode(random() % 4 == 0 ? std::copysign(std::nan(""), number) : number);
            const std::size_t slot = cell * C::lanes + at % C::lanes;
            cells[slot] = static_cast<typename C::Bits>(C::quiet_nan | (cell % 2 == 0 ? 0 : C::sign));
            expected[slot] = test::combine(atomic.operation, expected[slot], C::decode(values[at]));
        }
        const Outcome<C> outcome = apply<C>(atomic, cells, values);
        for (std::size_t slot = 0; slot < cells.size(); ++slot) {
            const double result = C::decode(outcome.cells[slot]);
            CHECK((atomic.operation == AtomicOperation::add ? std::isnan(result) : result == expected[slot]));
        }
    }
}

TEST_CASE("packing rounds to nearest even, and unpacking is exact") {
    using test::Half;
    // Each half, the tie above it, and the floats on either side of that tie.
    std::vector<float> numbers{INFINITY, -INFINITY, 1e30f, -1e-30f};
    for (std::uint64_t bits = 0; bits < Half::infinity; bits += test::is_simulated() ? 97 : 1) {
        const double next = bits + 1 == Half::infinity ? 65536 : Half::decode(bits + 1);
        const auto tie = static_cast<float>((Half::decode(bits) + next) / 2);
        for (const float number : {static_cast<float>(Half::decode(bits)), tie, std::nextafter(tie, 0.0f),
                                   std::nextafter(tie, INFINITY)}) {
            numbers.insert(numbers.end(), {number, -number});
        }
    }
    std::vector<std::uint16_t> halves(numbers.size());
    std::ranges::transform(numbers, halves.begin(), Half::encode);
    std::vector<float> rounded(numbers.size());
    std::ranges::transform(halves, rounded.begin(),
                           [](std::uint16_t half) { return static_cast<float>(Half::decode(half)); });
    for (const Context& context : test::contexts()) {
        const Buffer<std::uint16_t> packed{context, numbers.size()};
        const Buffer<float> unpacked{context, numbers.size()};
        kernel(context, "repack")(Range{numbers.size() / 4}, Buffer{context, numbers}.as<cl_float4>(),
                                  packed.as<cl_uint2>(), unpacked.as<cl_float4>());
        CHECK(packed.read() == halves);
        CHECK(unpacked.read() == rounded);
    }
}

TEST_CASE_TEMPLATE("an offset or a coordinate reaches one cell, or none from outside", C, F32, F64, F16x2,
                   F16x4) {
    constexpr cl_int4 size{{5, 3, 2}};
    constexpr std::size_t cell_count = 30;
    constexpr int outside = -1;
    struct Position {
        int dimensions;
        cl_int4 at;
        int cell;
    };
    constexpr std::array<Position, 14> positions{{{0, {{29}}, 29},
                                                  {1, {{4}}, 4},
                                                  {1, {{5}}, outside},
                                                  {1, {{-1}}, outside},
                                                  {2, {{3, 2}}, 13},
                                                  {2, {{5, 0}}, outside},
                                                  {2, {{0, 3}}, outside},
                                                  {2, {{-1, 1}}, outside},
                                                  {2, {{1, -1}}, outside},
                                                  {3, {{0, 0, 0}}, 0},
                                                  {3, {{2, 1, 1}}, 22},
                                                  {3, {{4, 2, 1}}, 29},
                                                  {3, {{0, 0, 2}}, outside},
                                                  {3, {{0, 0, INT_MIN}}, outside}}};
    for (const Atomic& atomic : atomics_of(C::type)) {
        if (atomic.space == AddressSpace::local) {
            continue;
        }
        const clkit::Kernel address = kernel(atomic.context, "address");
        const double number = atomic.operation == AtomicOperation::min ? 2 : 8;
        for (const Position& position : positions) {
            INFO(atomic, ", position ", &position - positions.data());
            Lanes<C> expected(cell_count * C::lanes, C::encode(5));
            const Buffer grid{atomic.context, expected};
            const Buffer<float> old{atomic.context, 1};
            address(Range{1}, atomic.operation, C::type, position.dimensions, grid.template as<cl_uchar>(),
                    size, position.at, number, old);
            if (position.cell != outside) {
                std::fill_n(&expected[position.cell * C::lanes], C::lanes,
                            C::encode(test::combine(atomic.operation, 5, number)));
            }
            CHECK(grid.read() == expected);
            CHECK(old.read()[0] == (position.cell == outside ? 0 : 5));
        }
    }
}

TEST_CASE("whole pixels are added, and those outside the image are dropped") {
    constexpr int width = 7;
    constexpr int height = 3;
    constexpr int repeats = 8;
    using Pixel = std::array<float, 4>;
    constexpr Pixel value{1, 2, 4, -8};
    std::vector<cl_int2> positions;
    std::vector<Pixel> expected(std::size_t{width} * height);
    std::mt19937 random{3};
    double expected_olds = 0;
    while (positions.size() < repeats * expected.size()) {
        const int x = std::uniform_int_distribution{-1, width}(random);
        const int y = std::uniform_int_distribution{-1, height}(random);
        positions.push_back({{x, y}});
        for (std::size_t channel = 0; x >= 0 && x < width && y >= 0 && y < height && channel < value.size();
             ++channel) {
            expected_olds += expected[y * width + x][channel] * value[channel];
            expected[y * width + x][channel] += value[channel];
        }
    }
    for (const Context& context : test::contexts()) {
        const Buffer image{context, std::vector<Pixel>(expected.size())};
        const Buffer<Pixel> olds{context, positions.size()};
        kernel(context, "add_pixels")(Range{positions.size()}, image, cl_int2{{width, height}},
                                      Buffer{context, positions}, value, olds);
        CHECK(image.read() == expected);
        double sum = 0;
        for (const Pixel& old : olds.read()) {
            sum = std::inner_product(old.begin(), old.end(), value.begin(), sum);
        }
        CHECK(sum == expected_olds);
    }
}

TEST_CASE("the headers build without warnings in any order, twice, among a user's macros and flags") {
    constexpr std::string_view source = R"(
        #if 0
        #include <clkit/atomics.cl>
        #endif
        #include <clkit/warp.cl>
        #include "clkit/atomics.cl"
        #include <clkit/atomics.cl>
        #include <clkit/warp.cl>
        CLKIT_WARP_KERNEL void use(global float* cells, global int* facts) {
            CLKIT_WARP(warp);
            clkit_atomic_add_f32(cells, clkit_shuffle_xor_f32(warp, (float)clkit_lane_id(), 1, 32));
            clkit_atomic_max_f32(cells + 1, -1.0f - clkit_lane_id());
            if (get_global_id(0) == 0) {
                facts[0] = CLKIT_ATOMIC_BACKEND(add_f32);
                facts[1] = __OPENCL_C_VERSION__;
            }
        })";
    const Context& context = test::context();
    const AtomicBackend usual = atomic_backend(context, AtomicOperation::add, AtomicType::f32);
    for (const std::string flags : {"", "-cl-std=CL1.2", "-cl-fast-relaxed-math", "-cl-opt-disable"}) {
        INFO(flags);
        const Buffer cells{context, std::vector{0.0f, NAN}};
        const Buffer<int> facts{context, 2};
        const clkit::Program program{context, source, test::clashing_defines().flag("-Werror").flag(flags)};
        program.kernel("use")(Range{32}.local(32), cells, facts);
        CHECK(cells.read() == std::vector{496.0f, -1.0f});
        const bool is_old = flags == "-cl-std=CL1.2";
        CHECK(static_cast<AtomicBackend>(facts.read()[0]) ==
              (is_old && usual == AtomicBackend::extension ? AtomicBackend::integer : usual));
        CHECK((!is_old || facts.read()[1] == 120));
    }
}

TEST_CASE("a program without the headers keeps the driver's language version") {
    const clkit::Program program{test::context(), "kernel void clear(global int* x) { *x = 0; }"};
    std::array<char, 256> flags{};
    REQUIRE(clGetProgramBuildInfo(program.handle(), test::context().device().handle(),
                                  CL_PROGRAM_BUILD_OPTIONS, flags.size(), flags.data(),
                                  nullptr) == CL_SUCCESS);
    CHECK(std::string_view{flags.data()}.find("-cl-std") == std::string_view::npos);
}

TEST_CASE("an f64 atomic on a device without them names what is missing") {
    const std::string hide_support =
        has_f64() ? "#undef CLKIT_HAS_ATOMIC_F64\n#define CLKIT_HAS_ATOMIC_F64 0\n" : "";
    const std::string source = hide_support + R"(
        #include <clkit/atomics.cl>
        kernel void add(global ulong* cells) { clkit_atomic_add_f64_1d(cells, 1, 0, 1); })";
    test::check_refused<clkit::BuildError>(
        [&] {
            clkit::Program{test::context(), source};
        },
        {"clkit_atomic_add_f64_1d", "cl_khr_int64_base_atomics"});
}
