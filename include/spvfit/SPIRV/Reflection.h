// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a host program must know to run a module. docs/kernel-interface.md
// describes the JSON form.

#ifndef SPVFIT_SPIRV_REFLECTION_H
#define SPVFIT_SPIRV_REFLECTION_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace spvfit {

inline constexpr unsigned reflectionFormatVersion = 1;

/// Specialization constants 0, 1 and 2 are the workgroup size.
inline constexpr uint32_t firstLocalArgumentSpecId = 3;
/// Past the last local argument that a kernel can have.
inline constexpr uint32_t workDimensionsSpecId = 1000;

using WorkgroupSize = std::array<uint32_t, 3>;

enum class ArgumentKind : uint8_t { Buffer, Value, Local };

struct ArgumentInfo {
  std::string name;
  ArgumentKind kind = ArgumentKind::Value;
  /// The scalar type that the source gives it or its elements, such as "u64" or
  /// "f32". Empty if there is none.
  std::string scalarType;
  /// Buffer: its binding in set 0.
  uint32_t binding = 0;
  /// Value: its offset among the kernel's values.
  uint32_t offset = 0;
  /// Value: its size in bytes. Local: the size of one element.
  uint32_t size = 0;
  /// Local: the specialization constant that gives the number of elements.
  uint32_t specId = 0;
  /// Value: its size without the padding at its end, as a vector of three has. 0 if it has none.
  uint32_t unpaddedSize = 0;
};

struct KernelInfo {
  std::string name;
  std::vector<ArgumentInfo> arguments;
  std::optional<WorkgroupSize> requiredWorkgroupSize;
  /// The size of all by-value arguments together, a multiple of 4.
  uint32_t valueBytes = 0;
  /// Set if they are in a storage buffer because push constants cannot hold them.
  std::optional<uint32_t> valueBinding;
  /// Set if the kernel can only address buffers up to some size.
  std::optional<uint32_t> maxBufferBytes;
};

/// A specialization constant of a type that the target lacks.
struct SplitConstant {
  uint32_t specId = 0;
  std::string name;
  /// Such as "i64" or "f16".
  std::string scalarType;
  /// The 32-bit constants that now hold its bits, lowest first.
  std::vector<uint32_t> wordSpecIds;
};

struct Reflection {
  std::vector<KernelInfo> kernels;
  bool specializesWorkgroupSize = false;
  bool specializesWorkDimensions = false;
  std::vector<SplitConstant> splitConstants = {};

  std::string toJson() const;
};

} // namespace spvfit

#endif // SPVFIT_SPIRV_REFLECTION_H
