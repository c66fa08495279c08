// Copies between buffers and textures. They name whole buffers, because PoCL 3 crashes on a sub-buffer.
#include <clkit/core/texture.hpp>

#include "core/builtin/builtin.hpp"
#include "core/runtime/command.hpp"
#include "core/runtime/overlap.hpp"
#include "core/runtime/texture_extent.hpp"

namespace clkit::detail {

void copy_to_texture(const Region& source, const Texture& destination) {
    require_same_size(destination, source.bytes, "copy");
    OperandChecks{"copy", destination.context()}.readable({"source", source, element_type_of<std::byte>()});
    enqueue_copy(destination.context(), "copy", source.bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueCopyBufferToImage(queue, whole_buffer(source, Use::read), destination.handle(),
                                          start_in_buffer(source), texture_origin.data(),
                                          size_of(destination).data(), 0, nullptr, event);
    });
}

void copy_from_texture(const Texture& source, const Region& destination) {
    require_same_size(source, destination.bytes, "copy");
    OperandChecks{"copy", source.context()}.writable(
        {"destination", destination, element_type_of<std::byte>()});
    enqueue_copy(source.context(), "copy", destination.bytes, [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueCopyImageToBuffer(queue, source.handle(), whole_buffer(destination, Use::write),
                                          texture_origin.data(), size_of(source).data(),
                                          start_in_buffer(destination), 0, nullptr, event);
    });
}

}  // namespace clkit::detail
