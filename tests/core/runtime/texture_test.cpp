#include <clkit/core/sampler.hpp>
#include <clkit/core/texture.hpp>

#include "support/support.hpp"

#include <limits>
#include <numeric>
#include <optional>

using clkit::Addressing;
using clkit::Buffer;
using clkit::Range;
using clkit::Sampler;
using clkit::Texture;
using clkit::TextureFormat;
using test::check_refused;
using test::context;

namespace {

clkit::Kernel texture_kernel(std::string_view name) {
    static const clkit::Program program{context(), R"(
        kernel void sample1(read_only image1d_t t, sampler_t s, float at, global float4* x) { *x = read_imagef(t, s, at); }
        kernel void sample2(read_only image2d_t t, sampler_t s, float2 at, global float4* x) { *x = read_imagef(t, s, at); }
        kernel void sample3(read_only image3d_t t, sampler_t s, float4 at, global float4* x) { *x = read_imagef(t, s, at); }
        kernel void halve(read_only image2d_t from, write_only image2d_t to) {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(to, at, read_imagef(from, at) / 2);
        }
        kernel void load_i(read_only image2d_t t, global int4* x) {
            x[get_global_id(0)] = read_imagei(t, (int2)(get_global_id(0), 0));
        }
        kernel void load_ui(read_only image2d_t t, global uint4* x) {
            x[get_global_id(0)] = read_imageui(t, (int2)(get_global_id(0), 0));
        }
        kernel void store_i(global const int4* x, write_only image2d_t t) {
            write_imagei(t, (int2)(get_global_size(0) - 1 - get_global_id(0), 0), x[get_global_id(0)]);
        }
        kernel void store_ui(global const uint4* x, write_only image2d_t t) {
            write_imageui(t, (int2)(get_global_size(0) - 1 - get_global_id(0), 0), x[get_global_id(0)]);
        }
    )"};
    return program.kernel(name);
}

template <class Coordinate>
std::vector<float> sample(const Texture& texture, const Coordinate& at,
                          const clkit::SamplerOptions& options = {}) {
    const Buffer<float> result{context(), 4};
    texture_kernel("sample" + std::to_string(texture.dimensions()))(Range{1}, texture,
                                                                    Sampler{context(), options}, at, result);
    return result.read();
}

bool lacks_images() {
    if (!context().device().features().images) {
        test::skip("the device has no images");
    }
    return !context().device().features().images;
}

template <class T>
void check_format(TextureFormat format, const std::vector<T>& texel, const std::vector<float>& expected) {
    INFO("format ", static_cast<int>(format));
    try {
        const Texture texture{context(), format, 1, 1};
        texture.write(texel);
        CHECK(texture.format() == format);
        CHECK(texture.read<T>() == texel);
        CHECK(sample(texture, cl_float2{}) == expected);
    } catch (const clkit::ArgumentError& error) {
        // OpenCL demands only the formats with four channels.
        CHECK(texel.size() < 4);
        test::check_mentions(error.what(), {"has no 2D textures of format"});
        test::lacks_hardware("a device with every format; only the refusal of some is checked");
    }
}

/// Reads a row of texels in one kernel and writes them reversed in another.
template <class T>
void check_integer_format(TextureFormat format, std::size_t channels) {
    INFO("format ", static_cast<int>(format));
    using Wide = std::conditional_t<std::is_signed_v<T>, cl_int, cl_uint>;
    const std::string suffix = std::is_signed_v<T> ? "i" : "ui";
    constexpr std::size_t width = 3;
    std::vector<T> texels;
    std::vector<T> reversed(width * channels);
    for (std::size_t x = 0; x < width; ++x) {
        for (std::size_t channel = 0; channel < channels; ++channel) {
            const std::size_t step = texels.size();
            texels.push_back(static_cast<T>(step % 2 == 0 ? std::numeric_limits<T>::max() - step
                                                          : std::numeric_limits<T>::min() + step));
            reversed[(width - 1 - x) * channels + channel] = texels.back();
        }
    }
    std::optional<Texture> texture;
    try {
        texture.emplace(context(), format, width, 1);
    } catch (const clkit::ArgumentError& error) {
        CHECK(channels < 4);
        return test::check_mentions(error.what(), {"has no 2D textures of format"});
    }
    CHECK(Texture::from_handle(context(), texture->handle()).format() == format);
    texture->write(texels);
    const Buffer<Wide> seen{context(), width * 4};
    texture_kernel("load_" + suffix)(Range{width}, *texture, seen);
    // Only the format's own channels, since PoCL does not fill in the others as OpenCL demands.
    const std::vector<Wide> lanes = seen.read();
    for (std::size_t index = 0; index < texels.size(); ++index) {
        CHECK(lanes[index / channels * 4 + index % channels] == Wide{texels[index]});
    }
    texture_kernel("store_" + suffix)(Range{width}, seen, *texture);
    CHECK(texture->read<T>() == reversed);
}

template <class T>
void check_integer_formats(TextureFormat r, TextureFormat rg, TextureFormat rgba) {
    check_integer_format<T>(r, 1);
    check_integer_format<T>(rg, 2);
    check_integer_format<T>(rgba, 4);
}

}  // namespace

TEST_CASE("each texture format holds its channels, or is refused by name") {
    if (lacks_images()) {
        return;
    }
    constexpr cl_half plus_one = 0x3C00;
    constexpr cl_half minus_two = 0xC000;
    check_format<cl_uchar>(TextureFormat::r8, {255}, {1, 0, 0, 1});
    check_format<cl_uchar>(TextureFormat::rg8, {0, 255}, {0, 1, 0, 1});
    check_format<cl_uchar>(TextureFormat::rgba8, {255, 0, 0, 255}, {1, 0, 0, 1});
    check_format<cl_uchar>(TextureFormat::bgra8, {255, 0, 0, 255}, {0, 0, 1, 1});
    check_format<cl_half>(TextureFormat::r16f, {minus_two}, {-2, 0, 0, 1});
    check_format<cl_half>(TextureFormat::rg16f, {plus_one, minus_two}, {1, -2, 0, 1});
    check_format<cl_half>(TextureFormat::rgba16f, {plus_one, 0, minus_two, plus_one}, {1, 0, -2, 1});
    check_format<float>(TextureFormat::r32f, {0.1F}, {0.1F, 0, 0, 1});
    check_format<float>(TextureFormat::rg32f, {1, 2}, {1, 2, 0, 1});
    check_format<float>(TextureFormat::rgba32f, {1, 2, 3, 4}, {1, 2, 3, 4});
}

TEST_CASE("integer texture formats keep their whole range") {
    if (lacks_images()) {
        return;
    }
    using enum TextureFormat;
    check_integer_formats<cl_uchar>(r8ui, rg8ui, rgba8ui);
    check_integer_formats<cl_ushort>(r16ui, rg16ui, rgba16ui);
    check_integer_formats<cl_uint>(r32ui, rg32ui, rgba32ui);
    check_integer_formats<cl_char>(r8i, rg8i, rgba8i);
    check_integer_formats<cl_short>(r16i, rg16i, rgba16i);
    check_integer_formats<cl_int>(r32i, rg32i, rgba32i);
}

TEST_CASE("samplers filter and address") {
    if (lacks_images()) {
        return;
    }
    const Texture line{context(), TextureFormat::rgba32f, 2};
    line.write(std::vector<float>{10, 0, 0, 0, 20, 0, 0, 0});
    CHECK(sample(line, 1.25)[0] == 20);
    CHECK(sample(line, 5)[0] == 20);
    CHECK(sample(line, 5, {.addressing = Addressing::zero})[0] == 0);

    CHECK(sample(line, 1.0, {.filtering = clkit::Filtering::linear})[0] == 15);
    CHECK(sample(line, 1.25F, {.addressing = Addressing::wrap, .normalized = true})[0] == 10);

    const Texture row{context(), TextureFormat::rgba32f, 2, 1};
    row.write(std::vector<float>{10, 0, 0, 0, 20, 0, 0, 0});
    CHECK(sample(row, cl_float2{{1, 0.5F}}, {.filtering = clkit::Filtering::linear})[0] == 15);
    CHECK(sample(row, cl_float2{{1.25F, 0.5F}}, {.addressing = Addressing::wrap, .normalized = true})[0] ==
          10);
    CHECK(sample(row, cl_float2{{1.75F, 0.5F}}, {.addressing = Addressing::mirror, .normalized = true})[0] ==
          10);
    check_refused([] { return Sampler{context(), {.addressing = Addressing::wrap}}; }, {"normalized"});
}

TEST_CASE("textures are copied to and from buffers, and written by kernels") {
    if (lacks_images()) {
        return;
    }
    std::vector<float> numbers(std::size_t{4} * (3 * 2 * 2 + 1));
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    const Buffer input{context(), numbers};
    const Texture volume{context(), TextureFormat::rgba32f, 3, 2, 2};
    clkit::copy(input.slice(4, 48), volume);
    CHECK(sample(volume, cl_float4{{2.5F, 0.5F, 1.5F, 0}})[0] == 4 * (1 + 2 + 6));

    const Texture plane{context(), TextureFormat::rgba32f, 2, 1};
    const Texture halved{context(), TextureFormat::rgba32f, 2, 1};
    clkit::copy(input.slice(0, 8), plane);
    texture_kernel("halve")(Range{2, 1}, plane, Texture::from_handle(context(), halved.handle()));
    clkit::copy(halved, input.slice(4, 8));
    CHECK(input.slice(3, 10).read() == std::vector<float>{3, 0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 12});
}

TEST_CASE("textures that do not fit are refused") {
    if (lacks_images()) {
        return;
    }
    const std::size_t limit = context().device().limits().max_image2d_size[0];
    const Texture plane{context(), TextureFormat::rgba8, 2, 2};
    const Buffer<float> x{context(), 8};
    check_refused(
        [&] {
            return Texture{context(), TextureFormat::rgba8, limit + 1, 1};
        },
        {"limit", std::to_string(limit)});
    check_refused([&] { return Texture{context(), TextureFormat::rgba8, 0}; }, {"between 1"});
    check_refused([&] { plane.write(std::vector<cl_uchar>(15)); }, {"15 bytes", "16"});
    check_refused([&] { clkit::copy(x, plane); }, {"32 bytes", "16"});
    check_refused([&] { texture_kernel("sample1")(Range{1}, plane, Sampler{context()}, 0, x); },
                  {"image1d_t t", "2D Texture"});
    check_refused([&] { texture_kernel("sample2")(Range{1}, plane, 0, cl_float2{}, x); },
                  {"sampler_t s", "a Sampler"});
    check_refused([&] { texture_kernel("halve")(Range{1, 1}, plane, plane); }, {"same Texture", "'from'"});
    check_refused([&] { return Texture::from_handle(context(), x.handle()); }, {"not a plain"});
    check_refused([&] { return Buffer<float>::from_handle(context(), plane.handle()); },
                  {"Texture::from_handle"});
}
