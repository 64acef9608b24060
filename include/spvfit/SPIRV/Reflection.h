// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// What a host program must know to run a module. docs/kernel-interface.md
// describes the JSON form.

#ifndef SPVFIT_SPIRV_REFLECTION_H
#define SPVFIT_SPIRV_REFLECTION_H

#include <array>
#include <cstdint>
#include <map>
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

enum class ArgumentKind : uint8_t { Buffer, Value, Local, Image, Sampler };

/// In the order of SPIR-V's access qualifiers.
enum class ImageAccess : uint8_t { Read, Write, ReadWrite };

struct ImageInfo {
  /// Vulkan samples a volume or an array only by normalized coordinates.
  bool needsNormalizedSampler() const { return numAxes == 3 || isArray; }

  unsigned numAxes = 2;
  bool isArray = false;
  /// An image1d_buffer_t, which is a texel buffer on Vulkan.
  bool isBuffer = false;
  ImageAccess access = ImageAccess::Read;
};

/// The bits of OpenCL C's sampler_t.
enum SamplerFlag : uint8_t {
  NormalizedCoordinates = 1,
  AddressClampToEdge = 2,
  AddressClamp = 4,
  AddressRepeat = 6,
  AddressMirroredRepeat = 8,
  AddressingMask = 14,
  FilterNearest = 0x10,
  FilterLinear = 0x20,
};

/// What a host that splits a range pushes, as three words each. In the order of clspv's reflection.
enum class RangeItem : uint8_t {
  GlobalOffset,
  EnqueuedLocalSize,
  GlobalSize,
  RegionOffset,
  GroupCount,
  RegionGroupOffset
};
inline constexpr uint32_t rangeItemBytes = 12;

/// An argument as OpenCL C declares it, for clGetKernelArgInfo.
struct Declaration {
  std::string typeName;
  /// Such as "const restrict".
  std::string qualifiers;
  bool isInConstantSpace = false;
};

struct ArgumentInfo {
  std::string name;
  ArgumentKind kind = ArgumentKind::Value;
  /// The scalar type that the source gives it or its elements, such as "u64" or
  /// "f32". Empty if there is none.
  std::string scalarType;
  /// Buffer, Image and Sampler: its binding in the arguments' set.
  uint32_t binding = 0;
  /// Value: its offset among the kernel's values.
  uint32_t offset = 0;
  /// Value: its size in bytes. Local: the size of one element.
  uint32_t size = 0;
  /// Local: the specialization constant that gives the number of elements.
  uint32_t specId = 0;
  /// Value: its size without the padding at its end, as a vector of three has. 0 if it has none.
  uint32_t unpaddedSize = 0;
  ImageInfo image = {};
  /// Image: set if push constants give its channel order and then its channel type, as OpenCL
  /// numbers them.
  std::optional<uint32_t> formatOffset = {};
  /// Sampler: set if a push constant gives its flags. The host then binds a normalized one.
  std::optional<uint32_t> flagsOffset = {};
  /// False for one with a binding that the kernel never touches.
  bool isUsed = true;
  Declaration declaration = {};

  bool hasBinding() const { return kind != ArgumentKind::Value && kind != ArgumentKind::Local; }
};

struct KernelInfo {
  std::string name;
  std::vector<ArgumentInfo> arguments;
  std::optional<WorkgroupSize> requiredWorkgroupSize;
  /// Where the last by-value argument ends, as a multiple of 4.
  uint32_t valueBytes = 0;
  /// Set if they are in a storage buffer because push constants cannot hold them.
  std::optional<uint32_t> valueBinding;
  /// Set if the kernel can only address buffers up to some size.
  std::optional<uint32_t> maxBufferBytes;
  /// The push constants that come before the by-value arguments: the range, image formats and
  /// sampler flags.
  uint32_t headerBytes = 0;
  std::optional<uint32_t> requiredSubgroupSize = {};
  /// As clGetKernelInfo gives them.
  std::string attributes = {};

  uint32_t pushConstantBytes() const {
    return valueBinding ? headerBytes : std::max(headerBytes, valueBytes);
  }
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

/// An entry of a bind group layout on WebGPU.
struct BufferBinding {
  enum class Type : uint8_t { Uniform, Storage, ReadOnlyStorage };

  uint32_t group = 0;
  uint32_t binding = 0;
  Type type = Type::Storage;
};

struct WebGpuEntryPoint {
  std::string name;
  /// Only those that it uses, as in a layout that WebGPU derives.
  std::vector<BufferBinding> buffers;
  /// Set for WGSL, where some names are reserved.
  std::string wgslName = {};
};

struct WebGpuInterface {
  std::vector<WebGpuEntryPoint> entryPoints;
  /// The buffer in group 0 that holds a shader's push constants.
  std::optional<uint32_t> pushConstantBinding = {};
};

struct Reflection {
  std::vector<KernelInfo> kernels;
  bool specializesWorkgroupSize = false;
  bool specializesWorkDimensions = false;
  std::vector<SplitConstant> splitConstants = {};

  /// The flags of the samplers in the source, by binding.
  std::vector<uint32_t> literalSamplers = {};
  /// The contents of the buffer of constant tables, which has binding 0. Empty if there is none.
  std::vector<uint8_t> tables = {};
  uint32_t argumentSet = 0;
  uint32_t samplerSet = 0;
  uint32_t tableSet = 0;
  /// Among the push constants.
  std::map<RangeItem, uint32_t> rangeOffsets = {};
  /// A workgroup may be smaller than a kernel's required size.
  bool hasPartialGroups = false;
  std::optional<WebGpuInterface> webGpu = {};

  std::string tablesInHex() const;
  std::string toJson() const;
};

} // namespace spvfit

#endif // SPVFIT_SPIRV_REFLECTION_H
