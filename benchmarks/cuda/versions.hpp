// Which releases of NVIDIA's libraries the peers come from.
#pragma once

#include <string>

namespace bench::cuda {

std::string versions();

}  // namespace bench::cuda
