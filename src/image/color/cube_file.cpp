#include "image/color/cube_file.hpp"

#include <clkit/core/error.hpp>

#include "core/source/source_lines.hpp"
#include "core/support/numbers.hpp"
#include "core/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace clkit::detail {
namespace {

/// Where black and white lie in a signal of video range: the 10-bit codes 64 and 940.
constexpr float video_black = 64.0F / 1023;
constexpr float video_span = 876.0F / 1023;

constexpr std::size_t max_quoted_length = 40;

class CubeParser {
public:
    LutData parse(std::string_view text) && {
        for (std::size_t start = 0; start < text.size();) {
            const std::size_t end = std::min(text.find('\n', start), text.size());
            ++line_number_;
            read_line(text.substr(start, end - start));
            start = end + 1;
        }
        if (expected_entries() == 0) {
            throw Error{"it has no LUT_3D_SIZE or LUT_1D_SIZE, so it is not a .cube file"};
        }
        if (lut_.entries.size() != expected_entries()) {
            throw Error{fmt::format("it ends after {} of the {} entries that its size needs",
                                    lut_.entries.size(), expected_entries())};
        }
        apply_ranges();
        return std::move(lut_);
    }

private:
    template <class... Values>
    [[noreturn]] void refuse(fmt::format_string<Values...> reason, Values&&... values) const {
        throw Error{
            fmt::format("line {}: {}", line_number_, fmt::format(reason, std::forward<Values>(values)...))};
    }

    /// The file may be of any kind, so a message shows only a little of it, and only what prints.
    static std::string excerpt(std::string_view text) {
        std::string shown{text.substr(0, max_quoted_length)};
        std::ranges::replace_if(
            shown, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
        return shown;
    }

    [[nodiscard]] std::size_t expected_entries() const {
        return lut_.curves.size + lut_.cube.size * lut_.cube.size * lut_.cube.size;
    }

    void read_line(std::string_view line) {
        constexpr std::string_view blanks = " \t\f\v\x1A";  // The last ends a file of DOS.
        line = line.substr(0, line.find('#'));
        words_.clear();
        for (std::size_t at = line.find_first_not_of(blanks); at != std::string_view::npos;
             at = line.find_first_not_of(blanks, at + words_.back().size())) {
            words_.push_back(line.substr(at, line.find_first_of(blanks, at) - at));
        }
        if (words_.empty()) {
            return;
        }
        if (is_identifier(words_[0]) && !real_in(words_[0])) {
            return read_keyword();
        }
        if (expected_entries() == 0) {
            refuse("'{}' comes before any LUT_3D_SIZE or LUT_1D_SIZE", excerpt(trimmed(line)));
        }
        if (lut_.entries.size() == expected_entries()) {
            refuse("there are more than the {} entries that its size needs", expected_entries());
        }
        lut_.entries.push_back(numbers<3>("an entry", words_));
    }

    template <std::size_t Count>
    std::array<float, Count> numbers(std::string_view what, std::span<const std::string_view> words) const {
        std::array<float, Count> values{};
        for (std::size_t index = 0; index < std::min(words.size(), Count); ++index) {
            const double value = real_in(words[index]).value_or(HUGE_VAL);
            if (!(std::abs(value) <= std::numeric_limits<float>::max())) {
                refuse("'{}' is not a finite number{}", excerpt(words[index]),
                       words[index].find(',') == std::string_view::npos
                           ? ""
                           : ". Write a point before the decimals, and spaces between numbers");
            }
            values[index] = static_cast<float>(value);
        }
        if (words.size() != Count) {
            refuse("{} must have {} {}, but has {}", what, Count, Count == 1 ? "number" : "numbers",
                   words.size());
        }
        return values;
    }

    [[nodiscard]] std::size_t size_up_to(std::size_t most) const {
        const float size = numbers<1>(words_[0], std::span{words_}.subspan(1))[0];
        if (size < 2 || size > static_cast<float>(most) || std::trunc(size) != size) {
            refuse("{} must be a whole number from 2 to {}, but is {}", words_[0], most, size);
        }
        return static_cast<std::size_t>(size);
    }

    void read_keyword() {
        const std::string keyword = lower_case(words_[0]);
        const std::span values = std::span{words_}.subspan(1);
        if (keyword == "title") {
            return;
        }
        if (!seen_.insert(keyword).second) {
            refuse("{} is given twice", words_[0]);
        }
        if (keyword == "lut_3d_size") {
            lut_.cube.size = size_up_to(ColorLut::max_cube_side);
        } else if (keyword == "lut_1d_size") {
            lut_.curves.size = size_up_to(ColorLut::max_curve_length);
        } else if (keyword == "domain_min") {
            domain_.low = numbers<3>(words_[0], values);
        } else if (keyword == "domain_max") {
            domain_.high = numbers<3>(words_[0], values);
        } else if (is_one_of(keyword, {"lut_1d_input_range", "lut_3d_input_range"})) {
            const auto [low, high] = numbers<2>(words_[0], values);
            LutGrid& grid = keyword == "lut_1d_input_range" ? lut_.curves : lut_.cube;
            grid.low.fill(low);
            grid.high.fill(high);
        } else if (is_one_of(keyword, {"lut_in_video_range", "lut_out_video_range"})) {
            if (!values.empty()) {
                refuse("{} takes no value", words_[0]);
            }
        } else {
            // It might change what the entries mean.
            refuse("'{}' is not a keyword of .cube files", excerpt(words_[0]));
        }
    }

    void apply_ranges() {
        const bool has_curves = lut_.curves.size != 0;
        LutGrid& first = has_curves ? lut_.curves : lut_.cube;
        if (seen_.contains("domain_min") || seen_.contains("domain_max")) {
            if (seen_.contains(has_curves ? "lut_1d_input_range" : "lut_3d_input_range") &&
                (first.low != domain_.low || first.high != domain_.high)) {
                throw Error{"its DOMAIN_MIN and DOMAIN_MAX contradict its input range"};
            }
            first.low = domain_.low;
            first.high = domain_.high;
        }
        const auto from_video_range = [](ColorLut::Color& color) {
            for (float& value : color) {
                value = (value - video_black) / video_span;
            }
        };
        if (seen_.contains("lut_in_video_range")) {
            from_video_range(first.low);
            from_video_range(first.high);
        }
        if (seen_.contains("lut_out_video_range")) {
            std::ranges::for_each(std::span{lut_.entries}.subspan(lut_.cube.size != 0 ? lut_.curves.size : 0),
                                  from_video_range);
        }
        for (const LutGrid& grid : {lut_.curves, lut_.cube}) {
            const auto has_room = [&](float low, float high) {
                return low < high && std::isfinite(high - low) &&
                       std::isfinite(static_cast<float>(grid.size) / (high - low));
            };
            if (!std::ranges::equal(grid.low, grid.high, has_room)) {
                throw Error{"the minimum of its domain or input range must be below the maximum"};
            }
        }
    }

    LutData lut_;
    LutGrid domain_;
    std::set<std::string> seen_;
    std::vector<std::string_view> words_;
    std::size_t line_number_ = 0;
};

}  // namespace

LutData parse_cube(std::string_view text) {
    return CubeParser{}.parse(normalized(text));
}

}  // namespace clkit::detail
