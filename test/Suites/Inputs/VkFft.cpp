// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Transforms noise of each given length with VkFFT, in double precision on the first device, and
// compares that with the definition in long double.

#include <vulkan/vulkan.hpp>

#include <glslang/Public/resource_limits_c.h>

namespace {
// Debian's VkFFT lists fewer limits than Debian's glslang has, so it gets glslang's defaults.
struct ListedLimits {
  const glslang_resource_t *operator&() const { return glslang_default_resource(); }

  std::array<int, 93> numbers;
  glslang_limits_t flags;
};
} // namespace
#define glslang_resource_t ListedLimits
#include <vkFFT.h>

#include <complex>
#include <iostream>
#include <numbers>
#include <random>

namespace {

using Signal = std::vector<std::complex<double>>;
constexpr double tolerance = 1e-14;

void check(VkFFTResult result) {
  if (result != VKFFT_SUCCESS)
    throw std::runtime_error("VkFFT failed with " + std::to_string(result));
}

class Transformer {
public:
  Transformer() {
    const vk::ApplicationInfo application(nullptr, 0, nullptr, 0, VK_API_VERSION_1_1);
    physical = vk::createInstance({{}, &application}).enumeratePhysicalDevices().front();
    const float priority = 1;
    const vk::DeviceQueueCreateInfo queues({}, 0, 1, &priority);
    const auto features = vk::PhysicalDeviceFeatures().setShaderFloat64(true);
    device = vk::PhysicalDevice(physical).createDevice({{}, queues, {}, {}, &features});
  }

  Signal operator()(Signal signal) {
    const vk::Device owner(device);
    uint64_t size = signal.size() * sizeof signal[0];
    VkBuffer buffer = owner.createBuffer({{}, size, vk::BufferUsageFlagBits::eStorageBuffer});
    // A CPU driver has one kind of memory.
    const vk::DeviceMemory memory =
        owner.allocateMemory({owner.getBufferMemoryRequirements(buffer).size, 0});
    owner.bindBufferMemory(buffer, memory, 0);
    auto *mapped = static_cast<std::complex<double> *>(owner.mapMemory(memory, 0, size));
    std::ranges::copy(signal, mapped);

    VkQueue queue = owner.getQueue(0, 0);
    VkCommandPool pool = owner.createCommandPool({});
    VkFence fence = owner.createFence({});
    VkFFTConfiguration configuration{};
    configuration.FFTdim = 1;
    configuration.size[0] = signal.size();
    configuration.doublePrecision = 1;
    configuration.physicalDevice = &physical;
    configuration.device = &device;
    configuration.queue = &queue;
    configuration.commandPool = &pool;
    configuration.fence = &fence;
    configuration.buffer = &buffer;
    configuration.bufferSize = &size;
    VkFFTApplication plan{};
    check(initializeVkFFT(&plan, configuration));

    const vk::CommandBuffer commands = owner.allocateCommandBuffers({pool, {}, 1}).front();
    commands.begin(vk::CommandBufferBeginInfo());
    VkCommandBuffer handle = commands;
    VkFFTLaunchParams launch{};
    launch.commandBuffer = &handle;
    check(VkFFTAppend(&plan, /*inverse=*/-1, &launch));
    commands.end();
    vk::Queue(queue).submit(vk::SubmitInfo({}, {}, commands));
    owner.waitIdle();
    std::copy_n(mapped, signal.size(), signal.begin());
    deleteVkFFT(&plan);
    return signal;
  }

private:
  VkPhysicalDevice physical;
  VkDevice device;
};

/// The norm of the difference, over that of the true transform.
double relativeError(const Signal &input, const Signal &output) {
  using Exact = std::complex<long double>;
  const size_t length = input.size();
  std::vector<Exact> roots(length);
  for (size_t k = 0; k < length; ++k)
    roots[k] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / length);
  long double error = 0;
  long double total = 0;
  for (size_t k = 0; k < length; ++k) {
    Exact sum;
    for (size_t i = 0; i < length; ++i)
      sum += Exact(input[i]) * roots[i * k % length];
    error += std::norm(sum - Exact(output[k]));
    total += std::norm(sum);
  }
  return static_cast<double>(std::sqrt(error / total));
}

} // namespace

int main(int argc, char **argv) try {
  Transformer transform;
  bool isRight = argc > 1;
  for (int i = 1; i < argc; ++i) {
    Signal input(std::stoul(argv[i]));
    std::mt19937_64 random(input.size());
    std::uniform_real_distribution<double> noise(-1, 1);
    for (std::complex<double> &value : input)
      value = {noise(random), noise(random)};
    const double error = relativeError(input, transform(input));
    std::cout << input.size() << " points: relative error " << error << '\n';
    isRight = isRight && error <= tolerance;
  }
  return isRight ? 0 : 1;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
