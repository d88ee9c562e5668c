// Filters over slices: every index carries a range check.
#![no_std]
#![no_main]

extern "C" {
    fn printf(format: *const u8, ...) -> i32;
    fn abort() -> !;
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { abort() }
}

#[inline(never)]
fn fill(samples: &mut [u32], count: usize) {
    let mut i = 0;
    while i < count {
        samples[i] = (i as u32).wrapping_mul(2654435761) >> 20;
        i += 1;
    }
}

#[inline(never)]
fn low_pass(input: &[u32], output: &mut [u32], count: usize) {
    let mut i = 0;
    while i < count {
        output[i] = (input[i] + 2 * input[i + 1] + input[i + 2]) / 4;
        i += 1;
    }
}

#[inline(never)]
fn correlate(a: &[u32], b: &[u32], count: usize) -> u32 {
    let (mut i, mut sum) = (0, 0u32);
    while i < count {
        sum = sum.wrapping_add(a[i].wrapping_mul(b[i]));
        i += 1;
    }
    sum
}

#[no_mangle]
extern "C" fn main() -> i32 {
    const COUNT: usize = 1000;
    let (mut a, mut b) = ([0; COUNT + 2], [0; COUNT + 2]);
    fill(&mut a, COUNT + 2);
    let (mut round, mut total) = (0, 0u32);
    while round < 12 {
        low_pass(&a, &mut b, COUNT);
        low_pass(&b, &mut a, COUNT);
        total ^= correlate(&a, &b, COUNT);
        round += 1;
    }
    unsafe { printf(c"%08x\n".as_ptr().cast(), total) };
    0
}
