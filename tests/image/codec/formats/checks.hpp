// What the tests of the optional formats share.
#pragma once

#include <clkit/image/decoded_image.hpp>
#include <clkit/image/image_info.hpp>

#include "image/codec/host_image.hpp"
#include "image/codec/picture.hpp"

#include <optional>

namespace test {

/// Smooth, different in each channel, and made of the codes from 0 to `white`.
Picture ramps(std::size_t width, std::size_t height, std::size_t channels, double white = 255);

/// The gray, gray and alpha, RGB or RGBA samples of a picture.
template <class Sample>
std::vector<Sample> samples_of(const Picture& picture, std::size_t channels, double white) {
    std::vector<Sample> samples;
    for (const Colour& colour : picture.colours) {
        for (std::size_t channel = 0; channel < channels; ++channel) {
            const double value = colour[channels == 2 && channel == 1 ? 3 : channel] * white;
            samples.push_back(static_cast<Sample>(white > 1 ? value + 0.5 : value));
        }
    }
    return samples;
}

/// As an EXIF orientation shows it.
Picture turned(const Picture& stored, int orientation);

Picture load_light(std::string_view contents, const clkit::LoadOptions& options = {});

/// The samples and metadata that the rest of the library is given.
clkit::detail::HostImage decoded(std::string_view contents);

void check_unwritable(std::string_view contents, std::string_view reason);
void check_info(std::string_view contents, clkit::ImageFormat format, std::size_t width, std::size_t height);

/// Also checks that nothing is printed.
void check_load_refused(std::string_view contents, std::initializer_list<std::string_view> parts,
                        const clkit::LoadOptions& options = {});

/// The same, while the process may grow by only 128 MiB.
void check_refused_under_cap(std::string_view contents, std::initializer_list<std::string_view> parts,
                             const clkit::LoadOptions& options = {});

/// Checks that each of many cuts is silently refused, or else loses no pixel.
void check_cuts_lose_nothing(std::string_view contents);

/// A file of the folder `cases` beside CLKIT_TEST_IMAGES. Without it, this reports a skip.
std::optional<std::string> case_file(const char* name);

/// Big-endian EXIF data with an orientation and the artist "Ada".
std::string exif_by_ada(int orientation = 1);

}  // namespace test
