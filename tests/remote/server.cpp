#include "remote/server.hpp"

#include <doctest/doctest.h>

#include <csignal>
#include <cstdlib>
#include <string>

namespace test {

void signal_server(int signal) {
    const char* const id = std::getenv("CLKIT_TEST_SERVER");
    REQUIRE_MESSAGE(id != nullptr, "run these tests through .ci/remote");
    const pid_t server = std::stoi(id);
    REQUIRE(server > 1);
    REQUIRE(kill(server, signal) == 0);
}

}  // namespace test
