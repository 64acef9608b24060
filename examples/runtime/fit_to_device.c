// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Fits a shader to the first Vulkan device, as a program would before it calls
// vkCreateShaderModule:  fit-to-device IN.spv OUT.spv

#include <spvfit_vulkan.h>

#include <stdio.h>
#include <stdlib.h>

static uint32_t *readWords(const char *path, size_t *numWords) {
  FILE *file = fopen(path, "rb");
  if (file == NULL)
    return NULL;
  const long bytes = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  uint32_t *words = bytes > 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc(bytes) : NULL;
  if (words != NULL)
    *numWords = fread(words, sizeof *words, bytes / sizeof *words, file);
  fclose(file);
  return words;
}

static bool writeWords(const char *path, const uint32_t *words, size_t numWords) {
  FILE *file = fopen(path, "wb");
  if (file == NULL)
    return false;
  const bool isWhole = fwrite(words, sizeof *words, numWords, file) == numWords;
  return fclose(file) == 0 && isWhole;
}

static bool describeFirstDevice(SpvfitOptions *options) {
  const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                         .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                     .pApplicationInfo = &application};
  VkInstance instance;
  if (vkCreateInstance(&info, NULL, &instance) != VK_SUCCESS)
    return false;
  uint32_t count = 1;
  VkPhysicalDevice device = VK_NULL_HANDLE;
  vkEnumeratePhysicalDevices(instance, &count, &device);
  const SpvfitStatus status = spvfitSetTargetFromDevice(options, vkGetInstanceProcAddr, instance,
                                                        application.apiVersion, device);
  vkDestroyInstance(instance, NULL);
  return status == SPVFIT_SUCCESS;
}

static bool fit(const SpvfitOptions *options, const char *inputPath, const char *outputPath) {
  size_t numWords = 0;
  uint32_t *words = readWords(inputPath, &numWords);
  if (words == NULL) {
    fprintf(stderr, "cannot read %s\n", inputPath);
    return false;
  }
  SpvfitResult *result;
  bool isDone = spvfitRewrite(options, words, numWords, &result) == SPVFIT_SUCCESS;
  free(words);
  for (size_t i = 0; i < spvfitCountDiagnostics(result); ++i)
    fprintf(stderr, "%s\n", spvfitGetDiagnostic(result, i));

  const uint32_t *fitted = spvfitGetWords(result, &numWords);
  if (isDone && !writeWords(outputPath, fitted, numWords)) {
    fprintf(stderr, "cannot write %s\n", outputPath);
    isDone = false;
  }
  fputs(spvfitGetReflection(result), stdout);
  spvfitDestroyResult(result);
  return isDone;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: fit-to-device IN.spv OUT.spv\n", stderr);
    return 2;
  }
  SpvfitOptions *options = spvfitCreateOptions();
  const bool hasDevice = describeFirstDevice(options);
  if (!hasDevice)
    fputs("no Vulkan device was found\n", stderr);
  const bool isDone = hasDevice && fit(options, argv[1], argv[2]);
  spvfitDestroyOptions(options);
  return isDone ? EXIT_SUCCESS : EXIT_FAILURE;
}
