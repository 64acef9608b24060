// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// All that the layer asks of the operating system.

#ifndef SPVFIT_LIB_LAYER_PLATFORM_H
#define SPVFIT_LIB_LAYER_PLATFORM_H

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace spvfit::layer {

constexpr std::string_view layerName = "VK_LAYER_SPVFIT_types";

enum class Severity : bool { Warning, Error };

/// To standard error, or on Android to logcat.
void log(Severity severity, const std::string &message);

/// One of Android's system properties. Other systems have none.
std::optional<std::string> systemProperty(const std::string &name);

/// Fills `to` from an aligned address, and stops short where memory cannot be read. Returns the
/// number of bytes that it copied.
size_t copyWhileReadable(const void *from, std::span<std::byte> to);

} // namespace spvfit::layer

#endif
