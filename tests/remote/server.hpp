// The server that .ci/remote has started for this process. Device 0 is local, and device 1 is the server's.
// A test whose name has "two servers" gets another as device 2.
#pragma once

namespace test {

void signal_server(int signal);

}  // namespace test
