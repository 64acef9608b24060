// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// SPIR-V's column of the table of capabilities.

#ifndef SPVFIT_LIB_SPIRV_CAPABILITIES_H
#define SPVFIT_LIB_SPIRV_CAPABILITIES_H

#include "Core/Target/Capabilities.h"
#include "SPIRV/Newer.h"

#include <spirv/unified1/spirv.hpp>

namespace spvfit::spirv {

/// The names in the table, whichever headers have them.
namespace declarable {
using namespace spv;
using newer::CapabilityBFloat16TypeKHR;
using newer::CapabilityFloat8EXT;
} // namespace declarable

/// What a module declares for it: CapabilityMax if nothing.
inline spv::Capability declarationOf(Capability capability) {
  // NOLINTBEGIN(bugprone-branch-clone): several features may stand behind one declaration.
  switch (capability) {
#define SPVFIT_CAPABILITY(name, spirv, ...)                                                        \
  case Capability::name:                                                                           \
    return declarable::Capability##spirv;
#include "Core/Target/Capabilities.def"
  }
  // NOLINTEND(bugprone-branch-clone)
  return spv::CapabilityMax;
}

} // namespace spvfit::spirv

#endif // SPVFIT_LIB_SPIRV_CAPABILITIES_H
