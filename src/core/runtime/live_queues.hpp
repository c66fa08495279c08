// The queues of the whole process. Two things concern them all: they share their device's memory, and the
// process must not end under their work.
#pragma once

#include <memory>
#include <vector>

namespace clkit::detail {

struct ContextState;

void add_live_queue(const std::shared_ptr<ContextState>& state);

std::vector<std::shared_ptr<ContextState>> live_queues();

}  // namespace clkit::detail
