#include <clkit/core/texture.hpp>

#include "core/driver/cl_api.hpp"
#include "core/driver/quirks.hpp"
#include "core/driver/status.hpp"
#include "core/runtime/allocation.hpp"
#include "core/runtime/command.hpp"
#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"
#include "core/runtime/ownership.hpp"
#include "core/runtime/texture_extent.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clkit {
namespace detail {
namespace {

struct FormatEntry {
    TextureFormat format;
    const char* name;
    cl_image_format codes;
};

constexpr std::array<FormatEntry, 28> formats{{
    {TextureFormat::r8, "r8", {CL_R, CL_UNORM_INT8}},
    {TextureFormat::rg8, "rg8", {CL_RG, CL_UNORM_INT8}},
    {TextureFormat::rgba8, "rgba8", {CL_RGBA, CL_UNORM_INT8}},
    {TextureFormat::bgra8, "bgra8", {CL_BGRA, CL_UNORM_INT8}},
    {TextureFormat::r16f, "r16f", {CL_R, CL_HALF_FLOAT}},
    {TextureFormat::rg16f, "rg16f", {CL_RG, CL_HALF_FLOAT}},
    {TextureFormat::rgba16f, "rgba16f", {CL_RGBA, CL_HALF_FLOAT}},
    {TextureFormat::r32f, "r32f", {CL_R, CL_FLOAT}},
    {TextureFormat::rg32f, "rg32f", {CL_RG, CL_FLOAT}},
    {TextureFormat::rgba32f, "rgba32f", {CL_RGBA, CL_FLOAT}},
    {TextureFormat::r8ui, "r8ui", {CL_R, CL_UNSIGNED_INT8}},
    {TextureFormat::rg8ui, "rg8ui", {CL_RG, CL_UNSIGNED_INT8}},
    {TextureFormat::rgba8ui, "rgba8ui", {CL_RGBA, CL_UNSIGNED_INT8}},
    {TextureFormat::r16ui, "r16ui", {CL_R, CL_UNSIGNED_INT16}},
    {TextureFormat::rg16ui, "rg16ui", {CL_RG, CL_UNSIGNED_INT16}},
    {TextureFormat::rgba16ui, "rgba16ui", {CL_RGBA, CL_UNSIGNED_INT16}},
    {TextureFormat::r32ui, "r32ui", {CL_R, CL_UNSIGNED_INT32}},
    {TextureFormat::rg32ui, "rg32ui", {CL_RG, CL_UNSIGNED_INT32}},
    {TextureFormat::rgba32ui, "rgba32ui", {CL_RGBA, CL_UNSIGNED_INT32}},
    {TextureFormat::r8i, "r8i", {CL_R, CL_SIGNED_INT8}},
    {TextureFormat::rg8i, "rg8i", {CL_RG, CL_SIGNED_INT8}},
    {TextureFormat::rgba8i, "rgba8i", {CL_RGBA, CL_SIGNED_INT8}},
    {TextureFormat::r16i, "r16i", {CL_R, CL_SIGNED_INT16}},
    {TextureFormat::rg16i, "rg16i", {CL_RG, CL_SIGNED_INT16}},
    {TextureFormat::rgba16i, "rgba16i", {CL_RGBA, CL_SIGNED_INT16}},
    {TextureFormat::r32i, "r32i", {CL_R, CL_SIGNED_INT32}},
    {TextureFormat::rg32i, "rg32i", {CL_RG, CL_SIGNED_INT32}},
    {TextureFormat::rgba32i, "rgba32i", {CL_RGBA, CL_SIGNED_INT32}},
}};

/// By their number of dimensions, less one.
constexpr std::array<cl_mem_object_type, 3> image_types{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                        CL_MEM_OBJECT_IMAGE3D};

void check_size(const Device& device, unsigned dimensions, const TextureSize& size) {
    if (!device.features().images) {
        throw ArgumentError{fmt::format("Cannot create a texture: {} has no image support", device.name())};
    }
    const auto [max_width, max_height] = device.limits().max_image2d_size;
    const TextureSize limit =
        dimensions == 3 ? device.limits().max_image3d_size : TextureSize{max_width, max_height, 1};
    if (!std::ranges::equal(size, limit,
                            [](std::size_t side, std::size_t most) { return side >= 1 && side <= most; })) {
        throw ArgumentError{fmt::format(
            "Cannot create a texture of {}: its size must lie between 1 and the device's limit of {}",
            fmt::join(std::span{size}.first(dimensions), "x"),
            fmt::join(std::span{limit}.first(dimensions), "x"))};
    }
}

bool same_format(const cl_image_format& a, const cl_image_format& b) {
    return a.image_channel_order == b.image_channel_order &&
           a.image_channel_data_type == b.image_channel_data_type;
}

TexelKind texel_kind(cl_channel_type type) {
    switch (type) {
        case CL_SIGNED_INT8:
        case CL_SIGNED_INT16:
        case CL_SIGNED_INT32: return TexelKind::signed_integer;
        case CL_UNSIGNED_INT8:
        case CL_UNSIGNED_INT16:
        case CL_UNSIGNED_INT32: return TexelKind::unsigned_integer;
        default: return TexelKind::real;
    }
}

void check_format(const Context& context, const FormatEntry& entry, unsigned dimensions) {
    std::vector<cl::ImageFormat> supported;
    check(cl::Context{context.handle(), true}.getSupportedImageFormats(
              CL_MEM_READ_WRITE, image_types[dimensions - 1], &supported),
          "list the texture formats");
    if ((entry.format == TextureFormat::r16f && quirks::misreads_single_halves(context.device())) ||
        std::ranges::none_of(supported,
                             [&](const cl_image_format& codes) { return same_format(codes, entry.codes); })) {
        throw ArgumentError{fmt::format("{} has no {}D textures of format {}", context.device().name(),
                                        dimensions, entry.name)};
    }
}

std::shared_ptr<void> create_image(const Context& context, TextureFormat format, unsigned dimensions,
                                   const TextureSize& size) {
    require_not_forked();
    check_size(context.device(), dimensions, size);
    const auto entry = std::ranges::find(formats, format, &FormatEntry::format);
    if (entry == formats.end()) {
        throw ArgumentError{"Cannot create a texture of TextureFormat::other: use Texture::from_handle()"};
    }
    check_format(context, *entry, dimensions);
    cl_image_desc shape{};
    shape.image_type = image_types[dimensions - 1];
    shape.image_width = size[0];
    shape.image_height = size[1];
    shape.image_depth = size[2];
    ContextState& state = state_of(context);
    cl_int status = CL_SUCCESS;
    // Only the driver knows a texel's size, and none takes less than a byte.
    const cl::Memory image =
        allocate_image_object(state, entry->codes, shape, size[0] * size[1] * size[2], status);
    check(status, "create a texture of {}",
          fmt::to_string(fmt::join(std::span{size}.first(dimensions), "x")));
    return {image(),
            [image, bytes = query<CL_MEM_SIZE>(image), owner = state.weak_from_this()](void* /*handle*/) {
                if (const auto queue = owner.lock()) {
                    queue->backlog.add_released(bytes);
                }
            }};
}

template <cl_image_info property>
auto query_image(cl_mem image) {
    cl_int status = CL_SUCCESS;
    const auto value = cl::Image2D{image, true}.getImageInfo<property>(&status);
    check(status, "query an image");
    return value;
}

}  // namespace

}  // namespace detail

using namespace detail;

Texture::Texture(const Context& context, TextureFormat format, unsigned dimensions, const TextureSize& size)
    : Texture{context, create_image(context, format, dimensions, size)} {}

Texture::Texture(const Context& context, std::shared_ptr<void> image) : object_{context, std::move(image)} {
    const cl::Memory memory{handle(), true};
    require_same_context(query<CL_MEM_CONTEXT>(memory)(), context, "texture");
    const auto type = std::ranges::find(image_types, query<CL_MEM_TYPE>(memory));
    if (type == image_types.end()) {
        throw ArgumentError{"Cannot use this handle as a Texture: it is not a plain 1D, 2D or 3D image"};
    }
    object_.dimensions = static_cast<unsigned>(type - image_types.begin()) + 1;
    object_.access = access_of(query<CL_MEM_FLAGS>(memory));
    size_ = {query_image<CL_IMAGE_WIDTH>(handle()),
             std::max<std::size_t>(query_image<CL_IMAGE_HEIGHT>(handle()), 1),
             std::max<std::size_t>(query_image<CL_IMAGE_DEPTH>(handle()), 1)};
    texel_bytes_ = query_image<CL_IMAGE_ELEMENT_SIZE>(handle());
    const cl_image_format codes = query_image<CL_IMAGE_FORMAT>(handle());
    object_.texels = texel_kind(codes.image_channel_data_type);
    for (const FormatEntry& entry : formats) {
        if (same_format(entry.codes, codes)) {
            format_ = entry.format;
        }
    }
}

Texture Texture::from_handle(const Context& context, cl_mem image) {
    require_handle(image, "image");
    require_not_forked();
    check(clRetainMemObject(image), "share an image");
    return {context, std::shared_ptr<void>{image, count_reference<clReleaseMemObject, cl_mem>}};
}

Texture Texture::on(const Context& queue) const {
    return from_handle(queue, handle());
}

void Texture::read_bytes(std::span<std::byte> destination) const {
    require_same_size(*this, destination.size(), "read");
    enqueue_transfer(context(), "read", destination.size(), [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueReadImage(queue, handle(), CL_FALSE, texture_origin.data(), size_.data(), 0, 0,
                                  destination.data(), 0, nullptr, event);
    }).wait();
}

void Texture::write_bytes(std::span<const std::byte> source) const {
    require_same_size(*this, source.size(), "write");
    enqueue_transfer(context(), "write", source.size(), [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueWriteImage(queue, handle(), CL_FALSE, texture_origin.data(), size_.data(), 0, 0,
                                   source.data(), 0, nullptr, event);
    }).wait();
}

}  // namespace clkit
