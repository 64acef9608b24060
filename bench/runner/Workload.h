// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// One kernel's buffers on a device. The data is a tile, which is repeated to suit the device.

#ifndef SPVFIT_BENCH_WORKLOAD_H
#define SPVFIT_BENCH_WORKLOAD_H

#include "Device.h"

#include <vector>

namespace spvfit::bench {

using Bytes = std::vector<char>;

struct Tile {
  struct Input {
    Bytes bytes;
    /// All tiles read the one copy.
    bool shared = false;
  };
  /// Bound from 0, with the output after them.
  std::vector<Input> inputs;
  Bytes expected;
  uint32_t workgroups = 0;
};

class Workload {
public:
  /// Starts with one tile.
  Workload(const Device &device, Tile tile);

  vk::UniquePipeline compile(const Bytes &spirv) const;
  /// Adds tiles, and then dispatches, until a sample of this pipeline takes about so long.
  void growTo(double seconds, vk::Pipeline pipeline);
  /// Whether the pipeline writes the expected bytes in every tile.
  bool check(vk::Pipeline pipeline) const;
  /// The seconds that one sample takes.
  double time(vk::Pipeline pipeline) const;

  uint32_t numTiles() const { return tiles; }
  uint32_t numDispatches() const { return dispatches; }

private:
  uint32_t maxTiles() const;
  void resize(uint32_t count);
  Buffer upload(const Bytes &bytes, uint32_t copies) const;

  const Device &device;
  Tile tile;
  uint32_t tiles = 1;
  uint32_t dispatches = 1;
  std::vector<Buffer> buffers;
  vk::UniqueDescriptorSetLayout setLayout;
  vk::UniquePipelineLayout layout;
  vk::UniqueDescriptorPool pool;
  vk::DescriptorSet set;
};

} // namespace spvfit::bench

#endif // SPVFIT_BENCH_WORKLOAD_H
