#include "tool/flipped_batch.hpp"

#include <iterator>

namespace test {
namespace {

constexpr std::size_t flipped_side = 128;

std::string name_of(std::size_t file) {
    return std::to_string(file) + ".png";
}

Codes pattern_of(std::size_t file, bool is_flipped) {
    Codes codes;
    for (std::size_t y = 0; y < flipped_side; ++y) {
        for (std::size_t x = 0; x < flipped_side; ++x) {
            for (const std::size_t code : {is_flipped ? flipped_side - 1 - x : x, y + file / 256, file}) {
                codes.push_back(static_cast<std::uint8_t>(code));
            }
            codes.push_back(255);
        }
    }
    return codes;
}

}  // namespace

FlippedBatch::FlippedBatch(std::size_t files) : files_{files} {
    for (std::size_t file = 0; file < files; ++file) {
        here.write_png(name_of(file), flipped_side, pattern_of(file, false));
    }
}

Outcome FlippedBatch::run_on_all(std::function<int()> signal_to_send) const {
    std::vector<std::string> arguments{"filter", "--device", "all", "--in-place", "-s", "flip:horizontal"};
    arguments.insert(arguments.end(), others.begin(), others.end());
    for (std::size_t file = 0; file < files_; ++file) {
        arguments.push_back(name_of(file));
    }
    return here.run(arguments, Workspace::Errors::to_file, std::move(signal_to_send));
}

bool FlippedBatch::is_flipped(std::size_t file) const {
    return here.read_codes(name_of(file)) == pattern_of(file, true);
}

std::size_t FlippedBatch::count_flipped() const {
    std::size_t count = 0;
    for (std::size_t file = 0; file < files_; ++file) {
        if (is_flipped(file)) {
            ++count;
        } else {
            CHECK((here.read_codes(name_of(file)) == pattern_of(file, false)));
        }
    }
    CHECK(std::distance(std::filesystem::directory_iterator{here.path()}, {}) ==
          static_cast<std::ptrdiff_t>(files_ + others.size()));
    return count;
}

}  // namespace test
