// A step as text. Parsing opens no file and no device.
#include "fuzz.hpp"

#include <clkit/core/error.hpp>

#include "image/chain/step_table.hpp"

void fuzz::run(std::string_view input) {
    using clkit::detail::spelled_steps;
    // The first byte chooses the name, or else leaves it to the input.
    const std::size_t index = take_byte(input);
    const std::string name{index < spelled_steps().size() ? spelled_steps()[index].syntax.name : ""};
    const std::string step = name + std::string{take_until(input, '\0')};
    try {
        require(!clkit::PixelChain{}.step(step).empty(), "a step is added");
    } catch (const clkit::ArgumentError& error) {
        const std::string_view message = error.what();
        require(message.starts_with("There is no step '") ||
                    (message.starts_with("Step '" + step) && message.find("Usage: ") != std::string::npos),
                "a refusal quotes the step, and shows its usage");
    }
}
