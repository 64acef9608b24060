pub const panic = @import("std").debug.no_panic;

fn index() u32 {
    // Zig 0.15 crashes on @workGroupSize for amdgcn.
    const size = if (@import("builtin").cpu.arch == .amdgcn) 64 else @workGroupSize(0);
    return @workGroupId(0) * size + @workItemId(0);
}

export fn mix(p: [*]addrspace(.global) u64, shift: u32) callconv(.kernel) void {
    const x = p[index()];
    const amount: u5 = @truncate(shift);
    const cube: u256 = @as(u256, x) * x * x;
    const quotient: i128 = @divTrunc(-@as(i128, x) << amount, 7);
    p[index()] = @as(u64, @truncate(cube >> 100)) ^ @as(u64, @truncate(@as(u128, @bitCast(quotient))));
}

// A safe build checks the index, and panics.
export fn guarded(p: [*]addrspace(.global) u64) callconv(.kernel) void {
    const primes = [_]u64{ 2, 3, 5, 7 };
    p[index()] = primes[p[index()] % 8];
}
