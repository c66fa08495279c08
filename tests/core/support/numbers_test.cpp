#include "core/support/numbers.hpp"

#include "support/support.hpp"

#include <cmath>
#include <limits>

namespace {

using clkit::detail::count_in;
using clkit::detail::real_in;

TEST_CASE("a number is read only if it is the whole text") {
    CHECK(real_in(" +1.5e-3\n") == 0.0015);
    CHECK(real_in("-.5") == -0.5);
    CHECK(real_in("1.7976931348623157e308") == std::numeric_limits<double>::max());
    CHECK(std::isinf(real_in("1e999").value_or(HUGE_VAL)));
    for (const std::string_view text : {"", "+", "+-1", "++1", "1,5", "1e", "0x10", "1 2"}) {
        CHECK_MESSAGE(!real_in(text), text);
    }

    CHECK(count_in("+4294967295") == 4'294'967'295U);
    for (const std::string_view text : {"", "-1", "1.0", "18446744073709551616"}) {
        CHECK_MESSAGE(!count_in(text), text);
    }
}

}  // namespace
