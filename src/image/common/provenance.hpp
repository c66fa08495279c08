// What an image remembers of the file that it came from.
#pragma once

#include <clkit/image/image_buffer.hpp>

#include <memory>

namespace clkit::detail {

struct FileSpace;
struct Metadata;

/// Operations hand this from their source to their destination.
struct Provenance {
    /// Null for an image that came from no file.
    std::shared_ptr<const Metadata> metadata;
    /// What its metadata and its samples come to.
    std::shared_ptr<const FileSpace> space;
    /// The file's rows have become the image's columns.
    bool transposed = false;
    /// The pixels are the file's own numbers, in the space that it declares.
    bool raw = false;
};

Provenance provenance_of(const ImageBuffer& image);
void set_provenance(ImageBuffer& image, Provenance provenance);

/// For an operation that turns rows into columns.
void transpose_provenance(ImageBuffer& image);

}  // namespace clkit::detail
