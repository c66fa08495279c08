// What the shim remembers between calls. Threads may share it.
#pragma once

#include "shim/shim.hpp"

namespace test::shim::ledger {

/// Counts a call, and says whether it must fail.
bool call_fails(std::string_view function);
/// The same for a command that the driver is about to accept.
bool command_fails(std::string_view function);

void add_reference(const void* handle);
void remove_reference(const void* handle);
void set_bytes(cl_mem buffer, std::size_t bytes);

bool exceeds_limit(MemoryLimit::Kind kind, std::size_t more_bytes);
void set_failed(cl_event event);
bool has_failed(cl_event event);

Pretence::Kind pretence();
/// Whether the launch is to run.
bool show_launch(const Launch& launch);

}  // namespace test::shim::ledger
