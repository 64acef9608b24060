// Kernels for expect.py. Every index and every sum may panic.
#![no_std]
#![feature(abi_ptx, stdarch_nvptx)]
use core::arch::nvptx;

#[cfg(handler)]
#[panic_handler]
fn spin(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

fn own<'a>(all: *mut u64) -> &'a mut u64 {
    unsafe {
        let id = nvptx::_block_idx_x() * nvptx::_block_dim_x() + nvptx::_thread_idx_x();
        &mut core::slice::from_raw_parts_mut(all, 192)[id as usize]
    }
}

#[unsafe(no_mangle)]
pub extern "ptx-kernel" fn square(all: *mut u64) {
    let x = own(all);
    *x = (u128::from(*x).pow(2) % 1_000_000_000_000_000_003) as u64 ^ x.isqrt();
}

#[unsafe(no_mangle)]
pub extern "ptx-kernel" fn guarded(all: *mut u64) {
    let x = own(all);
    let index = *x as usize % 8;
    assert!(index != 7, "{} ends in seven", *x);
    let primes = [Some(2), Some(3), Some(5), Some(7), None];
    *x = primes[index].expect("a small index");
}
