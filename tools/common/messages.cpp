#include "common/messages.hpp"

#include <fmt/format.h>

#include <array>
#include <iostream>
#include <utility>

namespace clkit::tool {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> option_names{{
    {"BuildOptions::include_folder", "-I"},
    {"LoadOptions::max_pixels", "--max-pixels"},
    {"rounded_up()", "--round-up"},
    {"local() to the range", "--local"},
}};

}  // namespace

std::string with_option_names(std::string message) {
    for (const auto& [function, option] : option_names) {
        for (auto at = message.find(function); at != std::string::npos; at = message.find(function, at)) {
            message.replace(at, function.size(), option);
        }
    }
    return message;
}

std::string error_line(std::string_view message) {
    return with_option_names(fmt::format("clkit: {}\n", message));
}

Status flush_output(Status status) {
    if (!std::cout.flush()) {
        std::cerr << error_line("Cannot write to the standard output");
        return Status::failure;
    }
    return status;
}

}  // namespace clkit::tool
