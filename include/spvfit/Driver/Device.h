// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// From the name of a device to a target.

#ifndef SPVFIT_DRIVER_DEVICE_H
#define SPVFIT_DRIVER_DEVICE_H

#include "spvfit/Core/Target.h"

namespace spvfit {

enum class DeviceSource : uint8_t { BuiltIn, File, Live };

/// Tries them in that order. What looks like a path is a file, whether or not it exists.
DeviceSource sourceOfDevice(const std::string &name);

/// `profile` chooses among those of a file.
Result<Target> targetForDevice(const std::string &name, const std::string &profile = {});

} // namespace spvfit

#endif // SPVFIT_DRIVER_DEVICE_H
