// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// rewrite-file [CAPABILITY...] < in.spv > out.spv

#include <spvfit.h>

#include <stdio.h>

int main(int argc, char **argv) {
  static uint32_t input[1 << 20];
  size_t count = fread(input, sizeof *input, sizeof input / sizeof *input, stdin);

  SpvfitOptions *options = spvfitCreateOptions();
  spvfitSetEnvironment(options, "vulkan1.3");
  for (int i = 1; i < argc; ++i)
    spvfitEnableCapability(options, argv[i]);

  SpvfitResult *result = NULL;
  const SpvfitStatus status = spvfitRewrite(options, input, count, &result);
  if (status == SPVFIT_SUCCESS) {
    const uint32_t *output = spvfitGetWords(result, &count);
    fwrite(output, sizeof *output, count, stdout);
  } else {
    fputs(spvfitGetDiagnostic(result, 0), stderr);
  }
  spvfitDestroyResult(result);
  spvfitDestroyOptions(options);
  return (int)status;
}
