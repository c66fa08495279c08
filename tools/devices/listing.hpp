// The devices' facts as text. It is made from the JSON, so that the two cannot drift apart.
#pragma once

#include "common/json.hpp"

#include <string>

namespace clkit::tool {

/// `devices` is an array with an object for each device.
std::string device_listing(const Json& devices);

}  // namespace clkit::tool
