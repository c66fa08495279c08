// Copies between buffers and textures.
#include <clkit/core/texture.hpp>

#include "core/builtin/builtin.hpp"
#include "core/runtime/command.hpp"
#include "core/runtime/texture_extent.hpp"

namespace clkit::detail {

void copy_to_texture(const Region& source, const Texture& destination) {
    require_same_size(destination, source.bytes, "copy");
    OperandChecks{"copy", destination.context()}.readable({"source", {source, element_type_of<std::byte>()}});
    enqueue_copy(destination.context(), "copy", source.bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueCopyBufferToImage(queue, source.handle(Use::read), destination.handle(),
                                          source.offset, texture_origin.data(), size_of(destination).data(),
                                          0, nullptr, event);
    });
}

void copy_from_texture(const Texture& source, const Region& destination) {
    require_same_size(source, destination.bytes, "copy");
    OperandChecks{"copy", source.context()}.writable(
        {"destination", {destination, element_type_of<std::byte>()}});
    enqueue_copy(source.context(), "copy", destination.bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueCopyImageToBuffer(queue, source.handle(), destination.handle(Use::write),
                                          texture_origin.data(), size_of(source).data(), destination.offset,
                                          0, nullptr, event);
    });
}

}  // namespace clkit::detail
