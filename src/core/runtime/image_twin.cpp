#include "core/runtime/image_twin.hpp"

#include "core/runtime/context_state.hpp"
#include "core/runtime/memory.hpp"

#include <algorithm>
#include <utility>

namespace clkit::detail {

struct ImageTwin {
    ImageTwin(const Context& context, std::size_t bytes, std::size_t columns)
        : image{context, BlockSpec{.purpose = Purpose::image, .bytes = bytes, .image_width = columns}},
          width{columns} {}

    Memory image;
    std::size_t width;
    /// Otherwise both hold the same pixels.
    bool is_newer_than_buffer = false;
    std::uint64_t last_use = 0;
};

namespace {

/// Twins take at most one part in so many of the device's memory, unless one launch needs more.
constexpr std::uint64_t twin_memory_parts = 4;
/// Keeps the search for the longest unused one short.
constexpr std::size_t max_twins = 256;

void copy_pixels(const Context& context, PixelCopier::Into into, Memory& buffer, std::size_t offset_bytes,
                 ImageTwin& twin) {
    const std::size_t height = twin.image.bytes() / sizeof(cl_float4) / twin.width;
    state_of(context).pixel_copier.enqueue(context, into,
                                           {buffer, offset_bytes, twin.image.handle(), twin.width, height});
}

std::shared_ptr<ImageTwin> copy_into_image(const Region& pixels, std::size_t width) {
    pixels.memory->prepare(pixels.context, Use::read);
    auto twin = std::make_shared<ImageTwin>(pixels.context, pixels.bytes, width);
    copy_pixels(pixels.context, PixelCopier::Into::image, *pixels.memory, pixels.offset, *twin);
    return twin;
}

}  // namespace

void update_from_twin(const Context& context, Memory& memory, Use use) {
    // This reference keeps the twin from being released if the copy has to make room.
    const std::shared_ptr<ImageTwin> twin = memory.twin();
    if (twin->is_newer_than_buffer) {
        copy_pixels(context, PixelCopier::Into::buffer, memory, 0, *twin);
        memory.set_fence(state_of(context));
        twin->is_newer_than_buffer = false;
    }
    if (use == Use::write) {
        memory.set_twin(nullptr);
    }
}

BoundImage::BoundImage(const Region& pixels, std::size_t width, bool is_snapshot) : pixels_{&pixels} {
    Memory& memory = *pixels.memory;
    if (is_snapshot || !memory.is_private() || pixels.bytes != memory.bytes()) {
        image_ = copy_into_image(pixels, width);
        return;
    }
    ImageTwins& twins = state_of(pixels.context).twins;
    if (!memory.twin()) {
        twins.add(pixels.context, memory, width);
    }
    image_ = memory.twin();
    twins.note_use(*image_);
}

cl_mem BoundImage::handle() const noexcept {
    return image_->image.handle();
}

void BoundImage::keep_writes() const {
    Memory& memory = *pixels_->memory;
    if (memory.twin() == image_) {
        image_->is_newer_than_buffer = true;
    } else {
        memory.prepare(pixels_->context, Use::write);
        copy_pixels(pixels_->context, PixelCopier::Into::buffer, memory, pixels_->offset, *image_);
    }
}

void ImageTwins::add(const Context& context, Memory& memory, std::size_t width) {
    const std::uint64_t limit = context.device().limits().global_memory_bytes / twin_memory_parts;
    shrink_to(context, limit - std::min<std::uint64_t>(limit, memory.bytes()), max_twins - 1);
    memory.set_twin(copy_into_image({context, memory.shared_from_this(), 0, memory.bytes()}, width));
    owners_.push_back(memory.weak_from_this());
}

void ImageTwins::note_use(ImageTwin& twin) noexcept {
    twin.last_use = ++uses_;
}

void ImageTwins::update_buffers(const Context& context) {
    for (const auto& owner : owners()) {
        owner->prepare(context, Use::read);
    }
}

void ImageTwins::release(const Context& context) {
    shrink_to(context, 0, 0);
}

std::size_t ImageTwins::bytes() {
    std::size_t total = 0;
    for (const auto& owner : owners()) {
        total += owner->bytes();
    }
    return total;
}

std::vector<std::shared_ptr<Memory>> ImageTwins::owners() {
    std::vector<std::shared_ptr<Memory>> live;
    for (const auto& known : owners_) {
        if (auto owner = known.lock(); owner && owner->twin()) {
            live.push_back(std::move(owner));
        }
    }
    std::ranges::sort(live, {}, [](const auto& owner) { return owner->twin()->last_use; });
    owners_.assign(live.begin(), live.end());
    return live;
}

void ImageTwins::shrink_to(const Context& context, std::uint64_t max_bytes, std::size_t max_count) {
    // A copy below may run out of memory, and then comes back here.
    if (std::exchange(is_shrinking_, true)) {
        return;
    }
    const std::unique_ptr<bool, void (*)(bool*)> reset{&is_shrinking_, [](bool* flag) { *flag = false; }};
    std::size_t total = bytes();
    std::size_t count = owners_.size();
    for (const auto& owner : owners()) {
        if ((total > max_bytes || count > max_count) && owner->twin().use_count() == 1) {
            update_from_twin(context, *owner, Use::write);
            total -= owner->bytes();
            --count;
        }
    }
}

}  // namespace clkit::detail
