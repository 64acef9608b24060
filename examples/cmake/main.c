// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Fits an embedded kernel to the first Vulkan device, and computes A * B mod M on
// it:  mulmod A B M. The end of the process releases Vulkan's objects.

#include <mulmod.spv.h>
#include <spvfit_vulkan.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) require((call) == 0, #call)

/// The kernel's pointer arguments are a, b and out.
enum { NumBuffers = 3 };

typedef struct {
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice device;
  uint32_t queueFamily;
} Gpu;

static void require(bool holds, const char *what) {
  if (holds)
    return;
  fprintf(stderr, "failed: %s\n", what);
  exit(EXIT_FAILURE);
}

/// Enables Int64 if the device has it.
static Gpu openFirstDevice(void) {
  Gpu gpu = {0};
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_1};
  CHECK(vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                 .pApplicationInfo = &application},
                         NULL, &gpu.instance));
  uint32_t count = 1;
  vkEnumeratePhysicalDevices(gpu.instance, &count, &gpu.physical);
  require(gpu.physical != NULL, "finding a device");

  VkQueueFamilyProperties families[16];
  count = sizeof families / sizeof *families;
  vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &count, families);
  while (gpu.queueFamily < count && !(families[gpu.queueFamily].queueFlags & VK_QUEUE_COMPUTE_BIT))
    ++gpu.queueFamily;
  require(gpu.queueFamily < count, "finding a compute queue");

  VkPhysicalDeviceFeatures available;
  vkGetPhysicalDeviceFeatures(gpu.physical, &available);
  const VkPhysicalDeviceFeatures features = {.shaderInt64 = available.shaderInt64};
  const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                         .queueFamilyIndex = gpu.queueFamily,
                                         .queueCount = 1,
                                         .pQueuePriorities = &(float){1}};
  CHECK(vkCreateDevice(gpu.physical,
                       &(VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                             .queueCreateInfoCount = 1,
                                             .pQueueCreateInfos = &queue,
                                             .pEnabledFeatures = &features},
                       NULL, &gpu.device));
  return gpu;
}

/// All that spvfit adds to a Vulkan program.
static VkShaderModule createFittedModule(const Gpu *gpu) {
  SpvfitOptions *options = spvfitCreateOptions();
  CHECK(spvfitSetTargetFromDevice(options, vkGetInstanceProcAddr, gpu->instance, VK_API_VERSION_1_1,
                                  gpu->physical));
  printf("Int64 is %s\n", spvfitHasCapability(options, "Int64") ? "native" : "emulated");
  size_t numWords = sizeof mulmod_spirv / sizeof *mulmod_spirv;
  SpvfitResult *result;
  if (spvfitRewrite(options, mulmod_spirv, numWords, &result) != SPVFIT_SUCCESS)
    require(false, result != NULL ? spvfitGetDiagnostic(result, 0) : "spvfitRewrite");

  const uint32_t *words = spvfitGetWords(result, &numWords);
  const VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                         .codeSize = numWords * sizeof *words,
                                         .pCode = words};
  VkShaderModule module;
  CHECK(vkCreateShaderModule(gpu->device, &info, NULL, &module));
  spvfitDestroyResult(result);
  spvfitDestroyOptions(options);
  return module;
}

/// Binds a new buffer of one number, and returns that number's address.
static uint64_t *bindNumber(const Gpu *gpu, VkDescriptorSet set, uint32_t binding) {
  VkDescriptorBufferInfo range = {.range = VK_WHOLE_SIZE};
  CHECK(vkCreateBuffer(gpu->device,
                       &(VkBufferCreateInfo){.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                             .size = sizeof(uint64_t),
                                             .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT},
                       NULL, &range.buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(gpu->device, range.buffer, &needs);
  VkPhysicalDeviceMemoryProperties kinds;
  vkGetPhysicalDeviceMemoryProperties(gpu->physical, &kinds);
  VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                               .allocationSize = needs.size};
  // Vulkan guarantees that such a type exists.
  while (!(needs.memoryTypeBits >> info.memoryTypeIndex & 1) ||
         !(kinds.memoryTypes[info.memoryTypeIndex].propertyFlags &
           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
    ++info.memoryTypeIndex;

  VkDeviceMemory memory;
  void *mapped;
  CHECK(vkAllocateMemory(gpu->device, &info, NULL, &memory));
  CHECK(vkBindBufferMemory(gpu->device, range.buffer, memory, 0));
  CHECK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  const VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      .dstSet = set,
                                      .dstBinding = binding,
                                      .descriptorCount = 1,
                                      .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                      .pBufferInfo = &range};
  vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
  return mapped;
}

/// Buffers are bound in argument order, and the value m is a push constant.
static VkPipelineLayout createLayout(const Gpu *gpu, VkDescriptorSet *set) {
  VkDescriptorSetLayoutBinding bindings[NumBuffers];
  for (uint32_t i = 0; i < NumBuffers; ++i)
    bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                 VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  const VkDescriptorSetLayoutCreateInfo setInfo = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = NumBuffers,
      .pBindings = bindings};
  VkDescriptorSetLayout setLayout;
  CHECK(vkCreateDescriptorSetLayout(gpu->device, &setInfo, NULL, &setLayout));

  const VkDescriptorPoolCreateInfo poolInfo = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
      .maxSets = 1,
      .poolSizeCount = 1,
      .pPoolSizes = &(VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, NumBuffers}};
  VkDescriptorSetAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                            .descriptorSetCount = 1,
                                            .pSetLayouts = &setLayout};
  CHECK(vkCreateDescriptorPool(gpu->device, &poolInfo, NULL, &allocation.descriptorPool));
  CHECK(vkAllocateDescriptorSets(gpu->device, &allocation, set));

  const VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                           .setLayoutCount = 1,
                                           .pSetLayouts = &setLayout,
                                           .pushConstantRangeCount = 1,
                                           .pPushConstantRanges = &(VkPushConstantRange){
                                               VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(uint64_t)}};
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(gpu->device, &info, NULL, &layout));
  return layout;
}

static void runOnce(const Gpu *gpu, VkPipelineLayout layout, VkDescriptorSet set, uint64_t m) {
  const VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = createFittedModule(gpu),
                .pName = "mulmod"},
      .layout = layout};
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));

  const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .queueFamilyIndex = gpu->queueFamily};
  VkCommandBufferAllocateInfo allocation = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
  VkCommandBuffer commands;
  CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &allocation.commandPool));
  CHECK(vkAllocateCommandBuffers(gpu->device, &allocation, &commands));
  CHECK(vkBeginCommandBuffer(
      commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof m, &m);
  vkCmdDispatch(commands, 1, 1, 1);
  const VkMemoryBarrier toHost = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                  VK_ACCESS_SHADER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &toHost, 0, NULL, 0, NULL);
  CHECK(vkEndCommandBuffer(commands));

  VkQueue queue;
  vkGetDeviceQueue(gpu->device, gpu->queueFamily, 0, &queue);
  const VkSubmitInfo submission = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                   .commandBufferCount = 1,
                                   .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
}

static uint64_t parseNumber(const char *text) {
  char *end;
  const uint64_t number = strtoull(text, &end, 0);
  require(end != text && *end == '\0', "reading a number");
  return number;
}

int main(int argc, char **argv) {
  if (argc != 4 || parseNumber(argv[3]) == 0) {
    fputs("usage: mulmod A B M, where M is not 0\n", stderr);
    return 2;
  }
  const Gpu gpu = openFirstDevice();
  VkDescriptorSet set;
  VkPipelineLayout layout = createLayout(&gpu, &set);
  *bindNumber(&gpu, set, 0) = parseNumber(argv[1]);
  *bindNumber(&gpu, set, 1) = parseNumber(argv[2]);
  const uint64_t *out = bindNumber(&gpu, set, 2);
  runOnce(&gpu, layout, set, parseNumber(argv[3]));
  printf("%" PRIu64 "\n", *out);
  return EXIT_SUCCESS;
}
