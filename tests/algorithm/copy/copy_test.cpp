#include <clkit/algorithm/copy.hpp>

#include "support/support.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <random>

namespace {

using clkit::Buffer;
using clkit::CopyKernel;

constexpr std::array<std::size_t, 6> lengths{0, 1, 63, 65, 1009, 70001};
constexpr std::size_t guard = 9;

template <std::size_t size>
using Bytes = std::array<std::uint8_t, size>;

template <class T>
std::vector<T> random_elements(std::size_t count, unsigned seed) {
    std::vector<T> elements(count);
    std::mt19937 random{seed};
    for (std::byte& byte : std::as_writable_bytes(std::span{elements})) {
        byte = static_cast<std::byte>(random());
    }
    return elements;
}

template <class T>
void check_copy(const clkit::Context& context, std::size_t length, std::size_t from, std::size_t to,
                CopyKernel kernel) {
    INFO("length ", length, ", from ", from, " to ", to, ", kernel ", static_cast<int>(kernel));
    const std::vector<T> input = random_elements<T>(from + length + guard, 1);
    std::vector<T> expected = random_elements<T>(to + length + guard, 2);
    const Buffer<T> source{context, input};
    const Buffer<T> destination{context, expected};
    clkit::copy(source.slice(from, length), destination.slice(to, length), kernel);
    std::ranges::copy(std::span{input}.subspan(from, length), expected.data() + to);
    CHECK(destination.read() == expected);
}

}  // namespace

TEST_CASE_TEMPLATE("copy moves any type at any offset and leaves the guards", T, std::uint8_t, std::uint16_t,
                   std::uint32_t, std::uint64_t, Bytes<3>, Bytes<84>) {
    for (const clkit::Context& context : test::contexts()) {
        for (const std::size_t length : lengths) {
            for (const auto& [from, to] : {std::pair{0, 0}, {1, 1}, {3, 5}, {7, 2}, {1, 17}}) {
                check_copy<T>(context, length, from, to, CopyKernel::automatic);
            }
        }
    }
}

TEST_CASE("every copy kernel keeps every bit, also of signalling NaNs") {
    for (const CopyKernel kernel : {CopyKernel::float1, CopyKernel::float2, CopyKernel::float4,
                                    CopyKernel::float4x2, CopyKernel::float4x4}) {
        for (const std::size_t length : lengths) {
            check_copy<std::uint32_t>(test::context(), length, 0, 0, kernel);
            check_copy<std::uint32_t>(test::context(), length, 3, 7, kernel);
            check_copy<std::uint8_t>(test::context(), length, 21, 5, kernel);
        }
        const std::vector<std::uint32_t> signalling(64, 0x7F800001);
        const Buffer<std::uint32_t> destination{test::context(), signalling.size()};
        clkit::copy(Buffer{test::context(), signalling}, destination, kernel);
        CHECK(destination.read() == signalling);
    }
}

TEST_CASE("overlapping copies act like memmove") {
    for (const clkit::Context& context : test::contexts()) {
        for (const auto& [from, to] : {std::pair{0, 1}, {1, 0}, {5, 5}, {3, 900}, {900, 4}}) {
            constexpr std::size_t length = 5003;
            std::vector<std::uint32_t> expected = random_elements<std::uint32_t>(6000, 3);
            const Buffer buffer{context, expected};
            clkit::copy(buffer.slice(from, length), buffer.slice(to, length));
            std::memmove(&expected[to], &expected[from], length * sizeof(std::uint32_t));
            CHECK(buffer.read() == expected);
        }
    }
}

TEST_CASE_TEMPLATE("fill sets any type at any offset and leaves the guards", T, std::uint8_t, std::uint16_t,
                   std::uint32_t, std::uint64_t, Bytes<3>, Bytes<16>, Bytes<32>, Bytes<84>) {
    for (const clkit::Context& context : test::contexts()) {
        for (const T& value : {random_elements<T>(1, 4)[0], T{}}) {
            for (const std::size_t length : lengths) {
                for (const std::size_t offset : {0, 1, 7}) {
                    INFO("length ", length, ", offset ", offset);
                    std::vector<T> expected = random_elements<T>(offset + length + guard, 5);
                    const Buffer<T> buffer{context, expected};
                    clkit::fill(buffer.slice(offset, length), value);
                    std::fill_n(expected.data() + offset, length, value);
                    CHECK(buffer.read() == expected);
                }
            }
        }
    }
}

TEST_CASE("copy and fill refuse what they cannot do and change nothing") {
    const std::vector<float> contents{1, 2, 3, 4, 5, 6, 7, 8};
    const Buffer a{test::context(), contents};
    const Buffer b{test::context(), contents};
    const Buffer constant{test::context(), contents, {.access = clkit::Access::read_only}};
    const Buffer foreign{test::contexts().back(), contents};

    test::check_refused([&] { clkit::copy(a.slice(0, 3), b); }, {"copy", "3 elements", "8"});
    test::check_refused([&] { clkit::copy(a.slice(1, 4), b.slice(0, 4), CopyKernel::float4); },
                        {"16 bytes", "automatic"});
    test::check_refused([&] { clkit::copy(foreign, b); }, {"'source'", "another Context"});
    test::check_refused([&] { clkit::copy(a, constant); }, {"'destination'", "read-only"});
    test::check_refused([&] { clkit::fill(constant, 0); }, {"fill", "read-only"});
    {
        const auto mapping = b.map();
        test::check_refused([&] { clkit::fill(b, 0); }, {"fill", "mapped"});
    }
    CHECK(b.read() == contents);
    CHECK(constant.read() == contents);
}
