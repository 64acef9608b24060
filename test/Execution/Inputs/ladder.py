# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints a kernel that may jump to its end after each of STEPS steps.

    ladder.py STEPS
"""

import sys

steps = int(sys.argv[1])
print("""target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @ladder(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %last = mul i64 %id, 3
  %x0 = load i32, ptr addrspace(1) %at
  br label %step0""")
for i in range(steps):
    print(f"""step{i}:
  %x{i + 1} = mul i32 %x{i}, 3
  %stop{i} = icmp eq i64 %last, {i}
  br i1 %stop{i}, label %end, label %step{i + 1}""")
arms = ", ".join(f"[ %x{i}, %step{i} ]" for i in range(steps + 1))
print(f"""step{steps}:
  br label %end
end:
  %r = phi i32 {arms}
  br label %store
store:
  store i32 %r, ptr addrspace(1) %at
  ret void
}}""")
