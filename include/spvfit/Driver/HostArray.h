// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The data that users hand to a kernel, as text, raw bytes or .npy.

#ifndef SPVFIT_DRIVER_HOSTARRAY_H
#define SPVFIT_DRIVER_HOSTARRAY_H

#include "spvfit/Core/Type.h"
#include "spvfit/Runtime/Dispatch.h"

#include <optional>

namespace spvfit {

struct ElementType {
  Scalar scalar = Scalar::integer(8);
  bool isSigned = false;

  /// "u8" to "u1024" and "i8" to "i1024" in whole bytes, "f16", "bf16", "f32", "f64".
  static std::optional<ElementType> parse(std::string_view name);
  unsigned bytes() const { return scalar.width / 8; }
};

struct HostArray {
  ElementType type;
  Bytes bytes;
  /// Set if it came from a .npy file, or its N was a shape such as 8x8x4.
  std::optional<std::vector<uint64_t>> shape = {};
};

/// Reads [TYPE:]VALUE,VALUE...  [TYPE:]zeros:N  [TYPE:]iota:N  [TYPE:]@FILE
/// or FILE.npy. `declaredType` stands in for a missing TYPE.
Result<HostArray> parseHostArray(std::string_view text, std::optional<ElementType> declaredType);

/// The elements, with a space between them. Floats read back to the same bits.
std::string formatElements(const HostArray &array);

Result<HostArray> parseNpy(std::string_view contents);
Result<std::string> formatNpy(const HostArray &array);
bool isNpyPath(std::string_view path);

} // namespace spvfit

#endif // SPVFIT_DRIVER_HOSTARRAY_H
